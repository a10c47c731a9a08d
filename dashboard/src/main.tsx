import { render } from "preact";

import { App } from "./shell/App";
import { applyChosenTheme } from "./shell/theme";

applyChosenTheme();
render(<App />, document.body);
