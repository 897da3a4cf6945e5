import { useClasses } from "../api/queries";
import { classColour } from "./colours";

export function ClassLabel({ id, name }: { id: number; name?: string }) {
  return (
    <>
      <span className="swatch" style={{ background: classColour(id) }} />
      <span className="grow clip" title={name}>
        {name}
      </span>
    </>
  );
}

export function ClassName({ id }: { id: number }) {
  return <ClassLabel id={id} name={useClasses().find((known) => known.id === id)?.name} />;
}
