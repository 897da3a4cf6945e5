/** A volunteer's round trip: take a task, show it, keep the answer, deliver it. */

import type { ApiError } from "../../api/errors";
import type { Schemas } from "../../api/types";
import type { Answer, Kind, Task } from "../tasks/types";
import { kept } from "./kept";
import { fetchPicture, pause, sendAnswer, takeTask } from "./requests";

type Offer = Schemas["TaskOffer"];

export interface Answered {
  ticket: string;
  kind: Kind;
  answer: Answer;
}

export type Step =
  | { is: "loading" }
  | { is: "asking"; task: Task; picture: string; notice?: string; answer: (given: Answer) => void }
  | { is: "nothing"; state: Offer["state"] }
  | { is: "failed"; error: Error };

export interface Listener {
  show: (step: Step) => void;
  /** These two end the work by returning true. */
  counted: (done: Answered) => boolean | void;
  offered: (offer: Offer) => boolean | void;
}

const POLL_MS = [2000, 4000, 8000, 15_000];

/** An answer stays here until the server has it, so that it outlives a closed tab. */
export const unsent = kept<Answered>("unsent");

export async function work(kinds: Kind[] | undefined, listener: Listener, signal: AbortSignal) {
  const { show, counted, offered } = listener;
  let idle = 0;
  try {
    while (!signal.aborted) {
      const done = unsent.get();
      const notice = done && (await deliver(done));
      // Another tab may have delivered it meanwhile, and kept a newer one.
      if (done && unsent.get()?.ticket === done.ticket) {
        unsent.set();
        if (!notice && counted(done)) return;
      }

      const offer = await takeTask(kinds);
      if (signal.aborted || offered(offer)) return;
      const { task, state } = offer;
      if (!task) {
        show({ is: "nothing", state });
        if (state === "ended") return;
        await pause(POLL_MS[idle++] ?? POLL_MS.at(-1)!);
        continue;
      }
      idle = 0;
      const file = await fetchPicture(task.ticket).catch(unlessWithdrawn);
      if (signal.aborted) return;
      if (!file) {
        await pause(POLL_MS[0]!);
        continue;
      }
      const picture = URL.createObjectURL(file);
      const given = await new Promise<Answer | undefined>((answer) => {
        signal.onabort = () => answer(undefined);
        show({ is: "asking", task, picture, notice, answer });
      });
      if (given) unsent.set({ ticket: task.ticket, kind: task.kind, answer: given });
      show({ is: "loading" });
      URL.revokeObjectURL(picture);
    }
  } catch (error) {
    show({ is: "failed", error: error as Error });
  }
}

function unlessWithdrawn(error: ApiError) {
  if (error.status !== 404) throw error;
  return undefined;
}

/** Says why, if the answer did not count. */
function deliver({ ticket, answer }: Answered) {
  return sendAnswer(ticket, answer).then(
    ({ counted }) => (counted ? undefined : "Your last answer came too fast to count."),
    (refusal: Error) => `Your last answer was not taken. ${refusal.message}`,
  );
}
