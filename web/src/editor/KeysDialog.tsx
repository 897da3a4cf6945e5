import { Dialog } from "../ui/Dialog";

const KEYS: [keys: string[], does: string][] = [
  [["Enter"], "Accept all boxes, finish, go on"],
  [["E"], "Nothing here: finish empty, go on"],
  [["S"], "Skip this image"],
  [["D", "F", "←", "→"], "Previous or next image"],
  [["Drag"], "Draw a box; move or resize the selected one"],
  [["Shift+drag"], "Draw over the selected box"],
  [["Click", "[", "]"], "Select a box; again for the one behind it"],
  [["1 to 9"], "Class of the selected box and the next"],
  [["C"], "Type the selected box’s class, old or new"],
  [["Delete", "Backspace"], "Delete the selected box"],
  [["Ctrl+Z", "Ctrl+Shift+Z"], "Undo or redo (⌘ on a Mac)"],
  [["Wheel", "+", "-", "0"], "Zoom; 0 fits the image"],
  [["Space+drag", "Right drag"], "Pan"],
  [["Esc"], "Deselect, then back to the map"],
];

export function KeysDialog({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Keys" onClose={onClose}>
      <dl className="stack tight keys">
        {KEYS.map(([keys, does]) => (
          <div key={does} className="row">
            <dt className="row">
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{does}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
