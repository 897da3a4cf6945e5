import { CircleCheckBig, Coffee, PartyPopper, TriangleAlert } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { Empty } from "../../ui/Empty";
import { TaskView } from "../tasks/TaskView";
import type { Answer, Kind } from "../tasks/types";
import { kept } from "./kept";
import { useDelay } from "./requests";
import { type Listener, type Step, unsent, work } from "./work";

const drafts = kept<{ ticket: string; draft: Answer }>("draft");

interface Props {
  kinds?: Kind[];
  onCounted?: Listener["counted"];
  onOffer?: Listener["offered"];
}

/** Asks one task after another, for as long as it is on show. */
export function Tasks({ kinds, onCounted, onOffer }: Props) {
  const [step, show] = useState<Step>({ is: "loading" });
  const counted = useEffectEvent<Listener["counted"]>((done) => onCounted?.(done));
  const offered = useEffectEvent<Listener["offered"]>((offer) => onOffer?.(offer));
  useEffect(() => {
    const shown = new AbortController();
    const listener: Listener = {
      show,
      counted: (done) => counted(done),
      offered: (offer) => offered(offer),
    };
    void work(kinds, listener, shown.signal);
    return () => shown.abort();
  }, [kinds]);

  switch (step.is) {
    case "loading":
      return <Waiting />;
    case "failed":
      return <Failed error={step.error} />;
    case "nothing":
      return <Nothing state={step.state} />;
    case "asking": {
      const { ticket, min_seconds } = step.task;
      const saved = drafts.get();
      return (
        <>
          <TaskView
            key={ticket}
            question={step.task}
            picture={step.picture}
            waitSeconds={min_seconds}
            draft={saved?.ticket === ticket ? saved.draft : undefined}
            onDraft={(draft) => drafts.set({ ticket, draft })}
            onAnswer={step.answer}
          />
          {step.notice && <output className="notice floating">{step.notice}</output>}
        </>
      );
    }
  }
}

export function Waiting() {
  const { error } = useDelay();
  if (!error) return <Empty title="One moment" />;
  return (
    <Empty title={error.status === 429 ? "Please wait a little" : "Waiting for the connection"}>
      <output>
        {error.status === 429 && `${error.message} `}
        {unsent.get() ? "Your answer is kept, and will be sent." : "This page keeps trying."}
      </output>
    </Empty>
  );
}

export function Failed({ error }: { error: Error }) {
  return (
    <Empty icon={TriangleAlert} title="This didn’t work">
      <p role="alert">{error.message}</p>
      <button onClick={() => location.reload()}>Try again</button>
    </Empty>
  );
}

const ENDS = {
  open: [CircleCheckBig, "Nothing left for you right now", "More may come. They will show here."],
  paused: [Coffee, "The campaign is taking a break", "Questions will show here when it goes on."],
  ended: [PartyPopper, "The campaign is over", "Thank you for helping!"],
} as const;

export function Nothing({ state }: { state: keyof typeof ENDS }) {
  const [icon, title, text] = ENDS[state];
  return (
    <Empty icon={icon} title={title}>
      <output>{text}</output>
    </Empty>
  );
}
