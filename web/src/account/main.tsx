import { show } from "../shell/show";
import { TeamApp } from "./TeamApp";

show(<TeamApp />);
