import { Dialog } from "../ui/Dialog";
import { KeyList, type KeyGroups } from "../ui/KeyList";

const GROUPS: KeyGroups = {
  Choosing: [
    [["Click", "S"], "Select or deselect"],
    [["Shift+click", "Shift+Arrows"], "Select a range"],
    [["Drag"], "Select a block"],
    [["Ctrl+A", "Esc"], "Select all, or none"],
    [["Arrows"], "Move; keys act here if nothing is selected"],
    [["D", "F"], "Previous or next page"],
  ],
  Verdicts: [
    [["A"], "Accept"],
    [["X"], "Reject: no object of any class"],
    [["U"], "Can’t tell: teaches nothing"],
    [["1", "2", "…", "C"], "Accept as a class, by number or name"],
    [["Enter"], "Accept the rest of the page, or finish its images"],
    [["O"], "Open again"],
    [["Ctrl+Z"], "Undo"],
    [["M"], "Find more like this"],
    [["E"], "Open its image in the editor"],
  ],
};

export function ReviewKeys({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Keys" onClose={onClose}>
      <KeyList groups={GROUPS} />
    </Dialog>
  );
}
