import { start } from "../session/start";
import { welcome } from "../session/requests";
import { Game } from "./Game";

start(welcome(), (campaign) => <Game welcome={campaign} />);
