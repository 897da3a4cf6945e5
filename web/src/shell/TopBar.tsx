import { Download, FolderPlus, Users } from "lucide-react";
import { Link } from "wouter";
import { AccountMenu } from "../account/AccountMenu";
import { ProjectSwitcher } from "../account/ProjectSwitcher";
import { useMe } from "../api/me";
import { useStatus } from "../api/status";
import { useExportDialog } from "../export/ExportDialog";
import { SaveState } from "../saving/SaveState";
import { Activity } from "./Activity";
import logo from "./logo.svg";
import { Only } from "./Only";
import { ThemeButton } from "./ThemeButton";
import { Views } from "./Views";

export function TopBar() {
  const { name, images } = useStatus();
  const me = useMe();
  return (
    <header className="top-bar row">
      <Link href="/" className="brand row">
        <img src={logo} alt="" /> vilod
      </Link>
      {me.team ? (
        <div className="switcher row">
          <ProjectSwitcher />
        </div>
      ) : (
        <h1 className="clip">{name}</h1>
      )}
      {images > 0 && <Views />}
      <div className="grow">{images > 0 && <Activity />}</div>
      {images > 0 && (
        <>
          <SaveState />
          <Only to="owner">
            <Link href="/add" className="button terse" title="Add images">
              <FolderPlus /> Add images
            </Link>
            <button
              className="terse"
              title="Export"
              onClick={() => useExportDialog.setState({ open: true })}
            >
              <Download /> Export
            </button>
          </Only>
        </>
      )}
      {me.team && images === 0 && (
        <Link href="/members" className="button">
          <Users /> Members
        </Link>
      )}
      <ThemeButton />
      {me.team && <AccountMenu name={me.name} rank={me.role} />}
    </header>
  );
}
