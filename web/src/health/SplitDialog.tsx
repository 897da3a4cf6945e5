import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { answer, api } from "../api/client";
import { type Shares, useDuplicates } from "../api/health";
import { Choice } from "../ui/Choice";
import { Dialog } from "../ui/Dialog";
import { count } from "../ui/format";
import { Problem } from "../ui/Problem";
import { Comparing } from "./Comparing";
import { SPLITS } from "./splits";
import { SplitTable } from "./SplitTable";
import { Verdict } from "./Verdict";

const PERCENTS = [0, 5, 10, 15, 20, 25, 30, 40];

const split = (body: Shares, dry_run: boolean) =>
  answer(api.POST("/api/splits", { params: { query: { dry_run } }, body }));

export function SplitDialog({ onClose }: { onClose: () => void }) {
  const [wanted, setWanted] = useState({ val: 0.1, test: 0.1, seed: 0, anew: false });
  const { data: { waiting } = {}, error } = useDuplicates();
  const preview = useQuery({
    queryKey: ["split preview", wanted],
    queryFn: () => split(wanted, true),
    enabled: waiting === 0,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const apply = useMutation({ mutationFn: () => split(wanted, false), onSuccess: onClose });
  const moved = preview.data?.moved ?? 0;
  return (
    <Dialog title="Make splits" onClose={onClose}>
      <p className="muted">
        Each split gets its share of the done images and of every class. Copies, the tiles of an
        image and neighbouring frames stay on one side.
      </p>
      <div className="row end">
        {(["val", "test"] as const).map((name) => (
          <label key={name} className="field grow">
            {SPLITS[name]}
            <select
              value={wanted[name]}
              onChange={({ target }) => setWanted({ ...wanted, [name]: Number(target.value) })}
            >
              {PERCENTS.map((percent) => (
                <option key={percent} value={percent / 100}>
                  {percent}%
                </option>
              ))}
            </select>
          </label>
        ))}
        <label className="field grow">
          Seed
          <input
            type="number"
            min={0}
            defaultValue={wanted.seed}
            onChange={({ target }) => setWanted({ ...wanted, seed: Number(target.value) })}
          />
        </label>
      </div>
      <Choice
        label="Deal all images anew"
        checked={wanted.anew}
        onChange={(anew) => setWanted({ ...wanted, anew })}
      >
        Otherwise, images that are held out stay so.
      </Choice>
      {preview.data ? (
        <SplitTable sizes={preview.data.sizes} />
      ) : waiting ? (
        <Comparing waiting={waiting} />
      ) : (
        !preview.error && !error && <Verdict mood="busy" title="Dealing the images…" />
      )}
      {preview.data?.notes.map((note) => (
        <p key={note} className="report">
          {note}
        </p>
      ))}
      <Problem error={apply.error ?? preview.error ?? error} />
      <div className="row">
        <span className="grow muted">
          {preview.data && (moved ? "This is a preview." : "No image would move.")}
        </span>
        <button onClick={onClose}>Cancel</button>
        <button
          className="primary"
          disabled={!moved || preview.isFetching || apply.isPending}
          onClick={() => apply.mutate()}
        >
          Move {count(moved, "image")}
        </button>
      </div>
    </Dialog>
  );
}
