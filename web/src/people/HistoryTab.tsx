import { History } from "lucide-react";
import { useHistory } from "../api/together";
import { Card } from "../ui/Card";
import { Empty } from "../ui/Empty";
import { Loading } from "../ui/Loading";
import { Problem } from "../ui/Problem";
import { Events } from "./Events";
import { usePerson } from "./PersonSelect";

export function HistoryTab() {
  const person = usePerson();
  const { data, error, hasNextPage, fetchNextPage, isFetchingNextPage } = useHistory(person);
  const events = data?.pages.flatMap((page) => page.events);
  if (!events) return <Loading what="the history" error={error} />;
  if (!events.length) {
    return (
      <Empty icon={History} title="Nothing has happened yet">
        Each edit and review appears here, with its author.
      </Empty>
    );
  }
  return (
    <div className="people-sheet narrow">
      <Card title={person ? `What ${person} did` : "Latest first"}>
        <Events events={events} linked />
        <Problem error={error} />
        {hasNextPage && (
          <button disabled={isFetchingNextPage} onClick={() => void fetchNextPage()}>
            Show earlier
          </button>
        )}
      </Card>
    </div>
  );
}
