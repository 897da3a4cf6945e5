import { start } from "../session/start";
import { welcome, widgetTerms } from "../session/requests";
import { report, SITE, Widget } from "./Widget";

document.documentElement.dataset.theme = new URLSearchParams(location.search).get("theme") ?? "";
report(false);
start(Promise.all([widgetTerms(SITE), welcome()]), ([terms, campaign]) => (
  <Widget wanted={terms.answers} welcome={campaign} />
));
