import { type ReactNode, useId, useRef } from "react";
import "./menu.css";

interface Props {
  label: string;
  /** What the button shows. */
  face: ReactNode;
  align: "left" | "right";
  children: ReactNode;
}

/** A button with a list of links and buttons below it. */
export function Menu({ label, face, align, children }: Props) {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  function place(list: HTMLElement) {
    const { left, right, bottom } = button.current!.getBoundingClientRect();
    const across = align === "left" ? `auto auto ${left}px` : `${innerWidth - right}px auto auto`;
    list.style.inset = `${bottom + 4}px ${across}`;
  }
  return (
    <>
      <button ref={button} className="quiet menu-button" title={label} popoverTarget={id}>
        {face}
      </button>
      {/* oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/no-noninteractive-element-interactions -- Its links and buttons take the keys. */}
      <nav
        id={id}
        className="menu"
        popover="auto"
        aria-label={label}
        onBeforeToggle={(event) => place(event.currentTarget)}
        onClick={(event) => event.currentTarget.hidePopover()}
      >
        {children}
      </nav>
    </>
  );
}
