import { create } from "zustand";
import { ApiError } from "../api/errors";
import { queryClient } from "../api/queries";
import { sendInTurn } from "../saving/sending";

/** A change that is on disk, and the way to take it back. */
export interface Step {
  text: string;
  undo?: () => Promise<string>;
}

/** They last for as long as the page does, so a visit to the editor loses none. */
export const useSteps = create<{ undoable: Step[]; news?: string; failed?: boolean }>(() => ({
  undoable: [],
}));

async function inTurn(change: () => Promise<string>) {
  try {
    useSteps.setState({ news: await sendInTurn(change), failed: false });
  } catch (error) {
    useSteps.setState({ news: `Not saved. ${(error as Error).message}`, failed: true });
  }
  void queryClient.invalidateQueries({ queryKey: ["objects", "summary"] });
}

export const tell = (news: string) => useSteps.setState({ news, failed: false });

export const takeStep = (send: () => Promise<Step>) =>
  inTurn(async () => {
    const step = await send();
    if (step.undo) useSteps.setState(({ undoable }) => ({ undoable: [...undoable, step] }));
    return step.text;
  });

export const undoStep = () =>
  inTurn(async () => {
    const step = useSteps.getState().undoable.at(-1);
    if (!step?.undo) return "Nothing to undo.";
    const text = await step.undo().catch((error: unknown) => {
      // What was taken back elsewhere must not block the steps before it.
      if (error instanceof ApiError && error.status === 404) return error.message;
      throw error;
    });
    useSteps.setState(({ undoable }) => ({ undoable: undoable.slice(0, -1) }));
    return text;
  });
