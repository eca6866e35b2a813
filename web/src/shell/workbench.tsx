import { render, type ComponentType } from "preact";
import { linkedWorkspace } from "./link";
import { text } from "./messages";
import { isModServed, OWN_MOD, workspaces, type Workspace } from "./navigation";
import { chosen, hovered } from "./pointing";
import { Notices } from "./ui/Notices";
import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/panels.css";
import "./styles/editor.css";
import "./styles/debugger.css";

/** Shows the workspace that the address names; or else the served mod, or the first workspace. */
export function startWorkbench(all: [Workspace, ...Workspace[]]): void {
  workspaces.value = all;
  const root = document.getElementById("workbench") ?? document.body;
  const pages = new Map<Workspace, Promise<ComponentType>>();
  const named = (name: string) => all.find(({ id }) => id === name);
  const wanted = () => named(linkedWorkspace()) ?? named(isModServed() ? OWN_MOD : "") ?? all[0];

  const show = async () => {
    const workspace = wanted();
    try {
      const loading = pages.get(workspace) ?? workspace.load();
      pages.set(workspace, loading);
      const Page = await loading;
      if (workspace !== wanted()) return;
      chosen.value = hovered.value = undefined;
      render([<Page key={workspace.id} />, <Notices key="notices" />], root);
    } catch (error) {
      pages.delete(workspace);
      render(
        <p class="empty" role="alert">
          {text().cannotStart(String(error))}
        </p>,
        root,
      );
    }
  };
  addEventListener("hashchange", () => void show());
  void show();
}
