import { effect, useComputed, useSignal, type Signal } from "@preact/signals";
import { Clapperboard, Focus, ImageOff } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { theme } from "../../../shell/theme";
import { Button } from "../../../shell/ui/Button";
import { Menu } from "../../../shell/ui/Menu";
import { Panel } from "../../../shell/ui/Panel";
import { brief, text } from "../messages";
import { SCENARIOS, type Session } from "../session";
import { Body } from "./body";
import { Stage } from "./stage";

const ENGINES = { ta: "TA", tak: "TA: Kingdoms", recoil: "Recoil" };

/** The most effects that are named over the picture. */
const MAX_CAPTIONS = 3;
const MAX_TEXTURE_ERRORS = 10;

/** The camera is fitted to the pose of this tick, when `Create` has hidden what it hides. */
const FITTED_TICK = 2;

/** The model in 3D, with what is happening to it. */
export function View({ session }: { session: Session }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const stage = useRef<Stage>(undefined);
  const hasWebGl = useSignal(true);
  const textureErrors = useSignal<string[]>([]);
  useLayoutEffect(() => {
    stage.current = canvas.current ? Stage.on(canvas.current) : undefined;
    hasWebGl.value = stage.current !== undefined;
    return stage.current && connect(stage.current, session, textureErrors);
  }, [session]);

  const { path } = session.figure.value;
  const items = SCENARIOS.map((id) => ({ ...text().scenarios[id], run: () => session.follow(id) }));
  const tools = (
    <>
      <span class="model-name" title={path}>
        {path?.split("/").at(-1) ?? text().noModel}
      </span>
      {textureErrors.value.length > 0 && (
        <ImageOff class="untextured" size={15} role="img" aria-label={text().untextured}>
          <title>
            {[text().untextured, ...textureErrors.value.slice(0, MAX_TEXTURE_ERRORS)].join("\n")}
          </title>
        </ImageOff>
      )}
      <span class="engine" title={text().engineRules}>
        {ENGINES[session.controls.value.engine]}
      </span>
      <Menu icon={Clapperboard} label={text().scenario} caption="wide" groups={[{ items }]} />
      <Button
        icon={Focus}
        label={text().resetCamera}
        onClick={() => stage.current?.resetCamera()}
      />
    </>
  );
  return (
    <Panel area="unit-view" title={text().unit} tools={tools}>
      <div class="stage">
        <canvas ref={canvas} role="img" aria-label={text().model} tabIndex={0} />
        <Notes session={session} hasWebGl={hasWebGl.value} />
        <Captions session={session} />
      </div>
    </Panel>
  );
}

/** Makes the stage follow the session. Gives the function that ends that, and the stage. */
function connect(stage: Stage, session: Session, textureErrors: Signal<string[]>): () => void {
  stage.onPick = (piece) => (session.chosenPiece.value = piece);
  const links = [
    theme.subscribe(() => stage.recolor()),
    session.figure.subscribe(({ core: figure }) => {
      session.chosenPiece.value = undefined;
      const coats = figure.coats(session.frame.mod);
      textureErrors.value = coats.flatMap(({ problem }) => problem ?? []);
      stage.setBody(new Body(figure, coats), session.recorded.value.core.scene(FITTED_TICK, 0));
      stage.show(session.scene.value, undefined);
    }),
    effect(() => stage.show(session.scene.value, session.chosenPiece.value)),
  ];
  return () => {
    for (const unlink of links) unlink();
    stage.dispose();
  };
}

function Notes({ session, hasWebGl }: { session: Session; hasWebGl: boolean }) {
  const ending = session.ending.value;
  const notes = [
    !hasWebGl && text().noWebGl,
    session.figure.value.error,
    ending && text().endings[ending.cause](ending.tick),
  ];
  return (
    <div class="notes" role="status">
      {notes.map((note) => note && <p key={note}>{note}</p>)}
    </div>
  );
}

function Captions({ session }: { session: Session }) {
  const told = useComputed(() => {
    const { aim } = session.scene.value;
    return aim && text().told(aim.name, brief(aim.bearing[0]), brief(aim.bearing[1]));
  });
  const effects = useComputed(() => {
    const texts = new Set(session.scene.value.effects.map((effect) => effect.text));
    return [...texts].slice(0, MAX_CAPTIONS).join("\n");
  });
  const piece = session.figure.value.pieces[session.chosenPiece.value ?? -1];
  return (
    <div class="captions">
      {effects.value && <p class="effects">{effects.value}</p>}
      {piece && <p class="chosen">{piece.name}</p>}
      {told.value && <p class="told">{told.value}</p>}
    </div>
  );
}
