import { TriangleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { url } from "../api/base";
import { Empty } from "../ui/Empty";

/** Shows a way out, in place of a blank page, when rendering fails. */
export class Crash extends Component<{ children: ReactNode }, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  render() {
    if (!this.state.error) return this.props.children;
    return (
      <Empty icon={TriangleAlert} title="The page ran into an error">
        {this.state.error.message}
        <a href={url("/")}>Back to the map</a>
      </Empty>
    );
  }
}
