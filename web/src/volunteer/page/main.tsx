import { start } from "../session/start";
import { welcome } from "../session/requests";
import { VolunteerPage } from "./VolunteerPage";

start(welcome(), (campaign) => <VolunteerPage welcome={campaign} />);
