import { useCard } from "../api/cards";
import { fileUrl } from "../api/client";
import { useClasses } from "../api/queries";
import { BoxedPicture } from "../images/BoxedPicture";

/** An image with its saved labels. */
export function Picture({ id, onShown }: { id: number; onShown?: () => void }) {
  const card = useCard(id).data;
  const classes = useClasses();
  if (!card) return null;
  const boxes = card.boxes.map((box) => ({
    ...box,
    text: classes.find((known) => known.id === box.class_id)?.name ?? "",
  }));
  return <BoxedPicture {...card} source={fileUrl(id)} boxes={boxes} onShown={onShown} />;
}
