import { ArrowLeft, Trophy } from "lucide-react";
import { useEffect, useState } from "react";
import { count } from "../../ui/format";
import { IconButton } from "../../ui/IconButton";
import { Header, type Welcome } from "../session/Header";
import { kept } from "../session/kept";
import { Tasks } from "../session/Tasks";
import { unsent } from "../session/work";
import { rivalsMove } from "./four";
import { Grid } from "./Grid";
import { type Match, NEW_MATCH, nextGame, play, rivalsDepth, standing } from "./match";
import "./game.css";

const THINKING_MS = 550;
/** Marking takes several times as long as the other kinds. */
const EARNINGS = { yes_no: 1, count: 1, mark: 3 };
const HEADLINES = {
  you: "Your turn",
  rival: "The computer’s turn",
  won: "You win!",
  lost: "The computer wins",
  drawn: "A draw",
};

const saved = kept<Match>("match");

export function Game({ welcome }: { welcome: Welcome }) {
  const [match, setMatch] = useState(() => saved.get() ?? NEW_MATCH);
  const [asking, setAsking] = useState(() => unsent.get() !== undefined);
  const [gift, setGift] = useState(false);
  const now = standing(match);
  const broke = now === "you" && match.moves === 0;

  useEffect(() => {
    saved.set(match);
    if (standing(match) !== "rival") return undefined;
    const reply = () => setMatch(play(match, rivalsMove(match.board, rivalsDepth(match)), "rival"));
    const timer = setTimeout(reply, THINKING_MS);
    return () => clearTimeout(timer);
  }, [match]);

  function earn(moves: number, free: boolean) {
    setMatch((before) => ({ ...before, moves: before.moves + moves }));
    setGift(free);
    setAsking(false);
    return true;
  }

  return (
    <>
      <Header welcome={welcome}>
        {asking ? (
          <IconButton icon={ArrowLeft} label="Back to the board" onClick={() => setAsking(false)} />
        ) : (
          <span className="score">
            <Trophy /> Level {match.wins + 1}
          </span>
        )}
      </Header>
      {asking ? (
        <main>
          <Tasks
            onCounted={({ kind, answer }) => !answer.unclear && earn(EARNINGS[kind], false)}
            // Nobody is left stuck in the middle of a game.
            onOffer={({ task }) => !task && earn(EARNINGS.mark, true)}
          />
        </main>
      ) : (
        <main className="game stack">
          <hgroup aria-live="polite">
            <h2>{HEADLINES[now]}</h2>
            <p className="muted">
              {gift && match.moves > 0
                ? "No questions are left for now, so these moves are free."
                : "Get four yellow discs in a line. Each answer earns a move."}
            </p>
          </hgroup>
          <Grid
            match={match}
            onDrop={(column) => (broke ? setAsking(true) : setMatch(play(match, column, "you")))}
          />
          <output className="row hand" aria-label="Moves">
            {Array.from({ length: Math.min(match.moves, 8) }, (_, index) => (
              <i key={index} className="disc you" />
            ))}
            {count(match.moves, "move")} in hand
          </output>
          {now === "you" || now === "rival" ? (
            <button className={broke ? "large primary" : "large"} onClick={() => setAsking(true)}>
              Answer to earn a move
            </button>
          ) : (
            <button className="large primary" onClick={() => setMatch(nextGame(match))}>
              {now === "won" ? "Next level" : "Play again"}
            </button>
          )}
        </main>
      )}
    </>
  );
}
