import { Dialog } from "../ui/Dialog";
import { type KeyGroups, KeyList } from "../ui/KeyList";

const GROUPS: KeyGroups = {
  Images: [
    [["Enter"], "Accept all boxes and go on"],
    [["E"], "Nothing here"],
    [["S"], "Skip"],
    [["D", "F", "←", "→"], "Previous or next image"],
    [["Esc"], "Deselect, then back to the map"],
  ],
  Drawing: [
    [["Drag"], "Draw a box"],
    [["Click"], "Snap to an object; again for another box"],
    [["Shift"], "Draw or snap over other boxes"],
    [["X"], "Draw by four extreme points"],
    [["N"], "Draw by two corners"],
    [["V"], "Back to selecting and snapping"],
    [["P"], "Copy from the previous image"],
  ],
  "Pre-labels": [
    [["H"], "Hide or show"],
    [[",", "."], "Show more or fewer"],
    [["R"], "Use a newer model’s"],
  ],
  Boxes: [
    [["Click", "[", "]"], "Select; again for the box behind"],
    [["1", "2", "…"], "Class by number; 1 then 2 is class 12"],
    [["C"], "Class by name, old or new"],
    [["M"], "Find more like the selected box"],
    [["Arrows"], "Nudge; with Shift, 10 pixels"],
    [["Ctrl+Arrows"], "Resize"],
    [["Ctrl+C", "Ctrl+V", "Ctrl+D"], "Copy, paste, duplicate"],
    [["Delete"], "Delete the selected box, or the one pointed at"],
    [["Ctrl+Backspace"], "Clear all boxes"],
    [["Ctrl+Z", "Ctrl+Shift+Z"], "Undo or redo"],
  ],
  View: [
    [["Wheel", "+", "-", "0"], "Zoom; 0 fits the image"],
    [["Space+drag", "Right drag"], "Pan"],
    [["G"], "Crosshair"],
    [["L"], "Names on boxes"],
    [["B"], "Brightness and contrast"],
  ],
};

export function KeysDialog({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Keys" onClose={onClose}>
      <KeyList groups={GROUPS} />
      <p className="muted">On a Mac, ⌘ stands for Ctrl. Every edit saves itself.</p>
    </Dialog>
  );
}
