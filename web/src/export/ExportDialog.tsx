import { useState } from "react";
import { create } from "zustand";
import { Dialog } from "../ui/Dialog";
import { BackupForm } from "./BackupForm";
import { ExportForm } from "./ExportForm";

export const useExportDialog = create(() => ({ open: false }));

export function ExportDialog() {
  const { open } = useExportDialog();
  return open ? (
    <Dialog title="Export" onClose={() => useExportDialog.setState({ open: false })}>
      <Forms />
    </Dialog>
  ) : null;
}

function Forms() {
  const [backup, setBackup] = useState(false);
  return (
    <>
      <div className="row">
        <button className="quiet" aria-pressed={!backup} onClick={() => setBackup(false)}>
          Data set
        </button>
        <button className="quiet" aria-pressed={backup} onClick={() => setBackup(true)}>
          Backup
        </button>
      </div>
      {backup ? <BackupForm /> : <ExportForm />}
    </>
  );
}
