// First, so that the common styles come before each view's own.
import { show } from "./shell/show";
import { followStatus } from "./api/status";
import { resumeSaving } from "./saving/saves";
import { App } from "./shell/App";

followStatus(resumeSaving);
show(<App />);
