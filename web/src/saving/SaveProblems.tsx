import { Banner } from "../ui/Banner";
import { count } from "../ui/format";
import { discardEdits, outbox, useKept, useUnsaved } from "./saves";

/** `away` says why the server is out of reach. It shares a banner with the edits that wait. */
export function SaveProblems({ away }: { away?: string }) {
  const unsaved = Object.values(useUnsaved());
  const where = useKept() ? "They wait in this browser" : "Keep this tab open: they wait in it";
  const waiting = unsaved.filter(({ failure }) => failure?.kind === "unreachable");
  // A server with a full disk still answers, and says so only when it is asked to save.
  const cause = away ?? waiting[0]?.failure?.message;
  return (
    <>
      {waiting.length > 0 ? (
        <Banner
          text={`${cause} Edits to ${count(waiting.length, "image")} are not saved yet. ${where}, and are sent as soon as the server takes them.`}
        >
          <button onClick={() => outbox.flush()}>Retry now</button>
        </Banner>
      ) : (
        away && <Banner text={`${away} The page reconnects by itself.`} />
      )}
      {unsaved.map(({ id, name, failure }) => {
        if (!failure || failure.kind === "unreachable") return null;
        const [keep, drop] =
          failure.kind === "conflict"
            ? ["Keep my version", "Use the other version"]
            : ["Retry", "Discard my edit"];
        return (
          <Banner key={id} text={`Your edit of ${name} is not saved. ${failure.message}`}>
            <button onClick={() => outbox.insist(id)}>{keep}</button>
            <button onClick={() => void discardEdits(id)}>{drop}</button>
          </Banner>
        );
      })}
    </>
  );
}
