import { useMemo } from "preact/hooks";
import { text } from "../messages";
import { nameOf } from "../stores/store";
import type { Studio } from "../studio";
import { useSweep } from "../sweep";
import { PickList } from "./PickList";

const MAX_ROWS = 5000;

/** A file, or a line of one with the text around the match. */
interface Row {
  path: string;
  line?: number;
  parts?: readonly [string, string, string];
}

export function FileRow({ path }: { path: string }) {
  const name = nameOf(path);
  return (
    <span class="main file-row" title={path}>
      <bdi>{name}</bdi> <bdi class="aside">{path.slice(0, -name.length)}</bdi>
    </span>
  );
}

function draw({ path, line, parts }: Row) {
  if (!parts) return <FileRow path={path} />;
  const [before, match, after] = parts;
  return (
    <>
      <span class="line-number">{line}</span>
      <span class="main code-row" title={parts.join("")}>
        {before}
        <mark>{match}</mark>
        {after}
      </span>
    </>
  );
}

/** The files whose names match, and then the lines that do, those of the shown file first. */
export function SearchResults({ studio, query }: { studio: Studio; query: string }) {
  const { mod } = studio;
  const [paths, revision] = [studio.paths.value, studio.insight.settled.value];
  const named = useMemo(() => {
    const wanted = query.trim().toLowerCase();
    const part = wanted.includes("/") ? (path: string) => path : nameOf;
    return paths
      .filter((path) => part(path).toLowerCase().includes(wanted))
      .map((path) => ({ path }));
  }, [paths, query]);
  const searchable = useMemo(() => mod.searchableFiles(), [mod, paths]);
  const sweep = useMemo(() => {
    const visit = (path: string): Row[] => {
      const lines = mod.search(path, query, MAX_ROWS).map((hit) => ({ path, ...hit }));
      return lines.length > 0 ? [{ path }, ...lines] : [];
    };
    const shown = studio.shown.peek()?.path;
    return { paths: [...new Set([shown ?? [], searchable].flat())], visit, limit: MAX_ROWS };
  }, [searchable, query, revision]);
  const { results, done } = useSweep(studio.store, sweep);

  const rows = useMemo((): Row[] => [...named, ...results], [named, results]);
  const lineCount = results.filter(({ parts }) => parts).length;
  return (
    <>
      <p class="sweep-note" role="status" aria-busy={done < 1} style={{ "--done": done }}>
        {text().found(named.length, lineCount, results.length >= MAX_ROWS)}
      </p>
      <PickList
        label={text().searchResults}
        rows={rows}
        draw={draw}
        pick={({ path, line }) => studio.openFile(path, line)}
      />
    </>
  );
}
