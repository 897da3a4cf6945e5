import { Check, Gamepad2 } from "lucide-react";
import { useState } from "react";
import { url } from "../../api/base";
import logo from "../../shell/logo.svg";
import { count } from "../../ui/format";
import { Header, Instructions, type Welcome } from "../session/Header";
import { LINK } from "../session/link";
import { hasJoined } from "../session/requests";
import { Nothing, Tasks } from "../session/Tasks";

const GAME = url(`/open/crowd/${LINK}/game`);

export function VolunteerPage({ welcome }: { welcome: Welcome }) {
  const [started, setStarted] = useState(hasJoined);
  const [answers, setAnswers] = useState(0);
  const over = welcome.state === "ended";
  if (!started && !over) {
    return (
      <main className="greeting stack">
        <img src={logo} alt="" />
        <h1>{welcome.title}</h1>
        <Instructions {...welcome} />
        <button className="primary large" onClick={() => setStarted(true)}>
          Start
        </button>
        <a className="button large" href={GAME}>
          <Gamepad2 /> Answer in a game
        </a>
        <small className="muted">No account, and no cookies.</small>
      </main>
    );
  }
  return (
    <>
      <Header welcome={welcome}>
        {answers > 0 && (
          <output className="score" aria-label="Your answers">
            <Check /> {count(answers, "answer")}
          </output>
        )}
        <a className="button icon" href={GAME} aria-label="Answer in a game">
          <Gamepad2 />
        </a>
      </Header>
      <main>
        {started ? (
          <Tasks onOffer={(offer) => setAnswers(offer.answers)} />
        ) : (
          <Nothing state="ended" />
        )}
      </main>
    </>
  );
}
