import { ImagePlus, X } from "lucide-react";
import { useRef, useState } from "react";
import { url } from "../api/base";
import { answer, api } from "../api/client";
import { useClasses } from "../api/queries";
import { useSearchChange, useExampleImages } from "../api/search";
import { ClassLabel } from "../classes/ClassName";
import { Card } from "../ui/Card";
import { Form } from "../ui/Form";
import { count } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Problem } from "../ui/Problem";

export function ExampleImages() {
  const classes = useClasses();
  const examples = useExampleImages().data ?? [];
  const [name, setName] = useState("");
  const picker = useRef<HTMLInputElement>(null);
  const add = useSearchChange(async (files: File[]) => {
    for (const file of files) {
      const form = new FormData();
      form.append("file", file);
      form.append("class_name", name);
      const body = { file: "", class_name: name };
      await answer(api.POST("/api/search/examples/files", { body, bodySerializer: () => form }));
    }
  });
  const remove = useSearchChange((example_id: number) =>
    answer(api.DELETE("/api/search/examples/{example_id}", { params: { path: { example_id } } })),
  );
  return (
    <Card title="Examples">
      <p className="muted">
        Every box that you draw or accept is an example. So is a picture cropped to one object.
      </p>
      <Form className="row" onSend={() => picker.current?.click()}>
        <input
          className="grow"
          aria-label="Class of the examples"
          placeholder="Class name"
          list="example-classes"
          required
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
        <datalist id="example-classes">
          {classes.map((known) => (
            <option key={known.id}>{known.name}</option>
          ))}
        </datalist>
        <button disabled={add.isPending}>
          <ImagePlus /> Add pictures
        </button>
        <input
          ref={picker}
          type="file"
          accept="image/*"
          multiple
          hidden
          onChange={({ target }) => {
            add.mutate([...(target.files ?? [])]);
            target.value = "";
          }}
        />
      </Form>
      <Problem error={add.error ?? remove.error} />
      <ul className="find-examples">
        {classes.map((known) => (
          <li key={known.id}>
            <div className="row">
              <ClassLabel {...known} />
              <span className="muted">{count(known.boxes, "box", "boxes")}</span>
            </div>
            <ul>
              {examples
                .filter(({ class_id }) => class_id === known.id)
                .map(({ id, name: file }) => (
                  <li key={id}>
                    <img src={url(`/api/search/examples/${id}`)} alt={file} loading="lazy" />
                    <IconButton
                      icon={X}
                      label={`Remove ${file}`}
                      onClick={() => remove.mutate(id)}
                    />
                  </li>
                ))}
            </ul>
          </li>
        ))}
      </ul>
    </Card>
  );
}
