import { useClasses } from "../api/queries";
import { classColour } from "./colours";

export function ClassName({ id }: { id: number }) {
  const name = useClasses().find((known) => known.id === id)?.name;
  return (
    <>
      <span className="swatch" style={{ background: classColour(id) }} />
      <span className="grow clip" title={name}>
        {name}
      </span>
    </>
  );
}
