import { CircleCheck, LoaderCircle } from "lucide-react";
import { useEffect, useState } from "react";
import logo from "../../shell/logo.svg";
import { count } from "../../ui/format";
import { Header, type Welcome } from "../session/Header";
import { claimToken } from "../session/requests";
import { Tasks } from "../session/Tasks";
import type { Kind } from "../tasks/types";
import type { Report } from "./messages";
import "./widget.css";

/** Drawing boxes is too much to ask of someone who came to fill in a form. */
const KINDS: Kind[] = ["yes_no", "count"];
/** The server lets no other site frame this page. */
export const SITE = new URLSearchParams(location.search).get("origin") ?? "";

export function report(open: boolean, token = "") {
  window.parent.postMessage({ height: open ? 520 : 72, token } satisfies Report, SITE);
}

type Stage =
  | { is: "closed"; note?: string }
  | { is: "asking"; tickets: string[] }
  | { is: "claiming" }
  | { is: "passed"; token: string; seconds: number; asked: boolean };

export function Widget({ wanted, welcome }: { wanted: number; welcome: Welcome }) {
  const [stage, setStage] = useState<Stage>({ is: "closed" });

  useEffect(() => {
    report(stage.is === "asking", stage.is === "passed" ? stage.token : "");
    if (stage.is !== "passed") return undefined;
    const expire = () => setStage({ is: "closed", note: "That was a while ago. Please redo it." });
    const timer = setTimeout(expire, stage.seconds * 1000);
    return () => clearTimeout(timer);
  }, [stage]);

  function claim(tickets: string[]) {
    setStage({ is: "claiming" });
    claimToken(SITE, tickets).then(
      (given) => setStage({ is: "passed", ...given, asked: tickets.length > 0 }),
      (error: Error) => setStage({ is: "closed", note: error.message }),
    );
    return true;
  }

  if (stage.is === "asking") {
    const { tickets } = stage;
    return (
      <>
        <Header welcome={welcome}>
          <output className="score">
            {tickets.length + 1} of {wanted}
          </output>
        </Header>
        <main>
          <Tasks
            kinds={KINDS}
            onCounted={({ ticket, answer }) => {
              const given = answer.unclear ? tickets : [...tickets, ticket];
              return given.length < wanted ? setStage({ ...stage, tickets: given }) : claim(given);
            }}
            onOffer={({ task }) => !task && claim(tickets)}
          />
        </main>
      </>
    );
  }
  return (
    <main className="widget-bar row">
      {stage.is === "closed" && (
        <>
          <button className="primary" onClick={() => setStage({ is: "asking", tickets: [] })}>
            Start
          </button>
          <p className="grow">
            <strong>Answer {count(wanted, "question")} to go on</strong>
            <output className="muted">{stage.note ?? "You help to label pictures."}</output>
          </p>
        </>
      )}
      {stage.is === "claiming" && (
        <output className="grow row">
          <LoaderCircle className="spin" /> One moment
        </output>
      )}
      {stage.is === "passed" && (
        <output className="grow row passed">
          <CircleCheck />
          <strong>{stage.asked ? "Thank you! You can go on." : "No questions right now."}</strong>
        </output>
      )}
      <img src={logo} alt="vilod" />
    </main>
  );
}
