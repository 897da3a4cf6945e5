import { number } from "../ui/format";

export const share = (value: number) => `${Number((100 * value).toFixed(1))}%`;

interface Props {
  /** The look of each part, its name, and its number of images. */
  parts: [look: string, name: string, images: number][];
}

/** A bar that divides the images that were left. */
export function Shares({ parts }: Props) {
  return (
    <div className="stack tight">
      <div className="portions" aria-hidden>
        {parts.map(
          ([look, name, images]) =>
            images > 0 && <span key={name} className={look} style={{ flexGrow: images }} />,
        )}
      </div>
      <ul className="row portions-key">
        {parts.map(([look, name, images]) => (
          <li key={name} className="row">
            <span className={`swatch ${look}`} />
            <strong>{number(images)}</strong> {name}
          </li>
        ))}
      </ul>
    </div>
  );
}
