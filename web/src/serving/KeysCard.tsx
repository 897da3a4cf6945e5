import { useState } from "react";
import { answer, api } from "../api/client";
import { type Endpoint, useEndpointChange, useServingSettings } from "../api/serving";
import { Card } from "../ui/Card";
import { Confirm } from "../ui/Confirm";
import { Form } from "../ui/Form";
import { count, moment, number } from "../ui/format";
import { Problem } from "../ui/Problem";
import { ShownOnce } from "../ui/ShownOnce";
import { NumberField } from "./NumberField";

export function KeysCard({ endpoint }: { endpoint: Endpoint }) {
  const { keys, url, limits } = endpoint;
  const [name, setName] = useState("");
  const { settings, change, error } = useServingSettings(endpoint);
  const add = useEndpointChange(() => answer(api.POST("/api/serving/keys", { body: { name } })));
  const revoke = useEndpointChange((key_id: number) =>
    answer(api.DELETE("/api/serving/keys/{key_id}", { params: { path: { key_id } } })),
  );
  const fresh = keys.some(({ id }) => id === add.data?.id) ? add.data : undefined;
  return (
    <Card title="Keys">
      <Form className="row" onSend={() => add.mutate(undefined, { onSuccess: () => setName("") })}>
        <input
          className="grow"
          aria-label="Name of a new key"
          placeholder="Who will use it, such as “gate camera”"
          maxLength={100}
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
        <button disabled={!name.trim() || add.isPending}>Make a key</button>
      </Form>
      <Problem error={add.error ?? error} />
      {fresh && (
        <ShownOnce label="New key" secret={fresh.key}>
          Copy the key for {fresh.name}.
        </ShownOnce>
      )}
      <ul aria-label="Keys">
        {keys.map((key) => (
          <li key={key.id} className="row">
            <strong className="grow clip">{key.name}</strong>
            <span className="muted">
              {key.last_used
                ? `${count(key.requests, "request")}, the last ${moment(key.last_used)}`
                : "Not used yet"}
            </span>
            <Confirm
              action="Revoke"
              question={`Revoke the key “${key.name}”?`}
              run={() => revoke.mutateAsync(key.id)}
            >
              Whatever uses it gets no more answers. This can’t be undone.
            </Confirm>
          </li>
        ))}
      </ul>
      <code className="snippet">
        {`curl -H "Authorization: Bearer $KEY" \\\n  --data-binary @photo.jpg ${url}`}
      </code>
      <p className="muted">
        One image a request, of up to {limits.bytes >> 20} MB and {number(limits.pixels / 1e6)}{" "}
        million pixels. A key opens nothing else.
      </p>
      <NumberField
        label="Requests a minute for each key"
        {...{ value: settings.per_minute, min: 1, max: 6000 }}
        onChange={(per_minute) => change({ per_minute })}
      />
    </Card>
  );
}
