import { Users } from "lucide-react";
import { Link } from "wouter";
import { usePeople } from "../api/together";
import { Card } from "../ui/Card";
import { Empty } from "../ui/Empty";
import { count, duration, moment, number, percent } from "../ui/format";
import { Headings } from "../ui/Headings";
import { Loading } from "../ui/Loading";

const COLUMNS = [
  "Person",
  "Last 14 days",
  "Images",
  "Boxes",
  "Active time",
  "Images an hour",
  "Approved",
  "Sent back",
  "Agreement",
  "Reviews given",
  "Last active",
];

export function FiguresTab() {
  const { data: people, error } = usePeople();
  if (!people) return <Loading what="the figures" error={error} />;
  if (!people.length) {
    return (
      <Empty icon={Users} title="No work to count yet">
        A person’s figures appear with their first edit or review.
      </Empty>
    );
  }
  const most = Math.max(1, ...people.flatMap(({ daily }) => daily));
  return (
    <div className="people-sheet">
      <Card title="Throughput and agreement">
        <div className="listing">
          <table>
            <Headings names={COLUMNS} />
            <tbody>
              {people.map((person) => (
                <tr key={person.name}>
                  <th scope="row" className="clip">
                    <Link href={`/people/history?person=${encodeURIComponent(person.name)}`}>
                      {person.name}
                    </Link>
                  </th>
                  <td>
                    <Days daily={person.daily} most={most} />
                  </td>
                  <td>{number(person.finished)}</td>
                  <td>{number(person.boxes)}</td>
                  <td>{person.active_seconds ? duration(person.active_seconds) : "–"}</td>
                  <td>{person.per_hour ? number(Math.round(person.per_hour)) : "–"}</td>
                  <td>{number(person.approved)}</td>
                  <td>{number(person.sent_back)}</td>
                  <td>
                    {person.agreement === null ? (
                      "–"
                    ) : (
                      <>
                        {percent(person.agreement)}{" "}
                        <small className="muted">
                          on {count(person.agreement_images, "image")}
                        </small>
                      </>
                    )}
                  </td>
                  <td>{number(person.reviews)}</td>
                  <td>{moment(person.last_active ?? 0)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
        <p className="muted">
          Agreement compares the boxes that a person first handed in with those that another person
          approved in the end. Two boxes agree if they have the same class and an IoU of 0.5 or
          more. Images that nobody has approved don’t count. Active time leaves out breaks of over
          five minutes.
        </p>
      </Card>
    </div>
  );
}

function Days({ daily, most }: { daily: number[]; most: number }) {
  return (
    <svg className="days" viewBox={`0 0 ${daily.length * 6} 20`}>
      <title>{`Images a day, the latest last: ${daily.join(", ")}`}</title>
      {daily.map((images, day) => {
        const height = 1 + (19 * images) / most;
        const opacity = images ? 1 : 0.3;
        return <rect key={day} x={day * 6} y={20 - height} width={4} {...{ height, opacity }} />;
      })}
    </svg>
  );
}
