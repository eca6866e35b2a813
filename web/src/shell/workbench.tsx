import { render, type ComponentType } from "preact";
import { linkedWorkspace } from "./link";
import { text } from "./messages";
import { Notices } from "./ui/Notices";
import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/panels.css";
import "./styles/editor.css";
import "./styles/debugger.css";

/** One language's part of the workbench. Its code is fetched only when it is opened. */
export interface Workspace {
  /** Its name in links. */
  id: string;
  load: () => Promise<ComponentType>;
}

/** Shows the workspace that the address names, or else the first. */
export async function startWorkbench(workspaces: [Workspace, ...Workspace[]]): Promise<void> {
  const root = document.getElementById("workbench") ?? document.body;
  const workspace = workspaces.find(({ id }) => id === linkedWorkspace()) ?? workspaces[0];
  try {
    const Page = await workspace.load();
    render([<Page key="page" />, <Notices key="notices" />], root);
  } catch (error) {
    render(
      <p class="empty" role="alert">
        {text().cannotStart(String(error))}
      </p>,
      root,
    );
  }
}
