import { useComputed, useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { JumpArrows, jumpsOf } from "../../shell/debugger/JumpArrows";
import { RowSpans } from "../../shell/pointing";
import { LinkedList } from "../../shell/ui/LinkedList";
import { Tabs } from "../../shell/ui/Tabs";
import type { Listing, ListingRow } from "../core";
import { text } from "../messages";
import type { Studio } from "../studio";
import { Lint } from "./Lint";

/** What stands beside the source: its listing, or its findings. */
export function CodePanel({ studio }: { studio: Studio }) {
  const { insight } = studio;
  const tab = useSignal<"listing" | "lint">("listing");
  const count = useComputed(() => insight.lint.value.findings.length).value;
  const isAssembly = insight.listed.value?.facts.language === "bmcl";
  const tabs = [
    { id: "listing", title: isAssembly ? "68030" : text().listing },
    { id: "lint", title: count > 0 ? `${text().lint} · ${count}` : text().lint },
  ] as const;
  return (
    <section class="panel mod-code" aria-label={text().panes.code}>
      <header>
        <Tabs label={text().panes.code} tabs={tabs} selected={tab} />
      </header>
      {tab.value === "lint" ? <Lint studio={studio} /> : <ListingTab studio={studio} />}
    </section>
  );
}

function ListingTab({ studio }: { studio: Studio }) {
  const { listing, listed } = studio.insight;
  if (listing.value) return <Rows studio={studio} listing={listing.value} />;
  return <p class="empty">{listed.value ? text().doesNotCompile : text().noListing}</p>;
}

function draw({ offset, head, rest, style }: ListingRow) {
  return (
    <span class={`main listing-${style}`} title={rest.length > 16 ? `${head} ${rest}` : undefined}>
      {offset && <span class="syntax-comment">{offset} </span>}
      <b>{head}</b> {rest}
    </span>
  );
}

function Rows({ studio, listing }: { studio: Studio; listing: Listing }) {
  const { source, jumps } = useMemo(() => {
    const rows = (first: number, count: number) => listing.rows(first, count);
    const source = { length: listing.length, spans: new RowSpans(listing.spans()), rows };
    return { source, jumps: jumpsOf(listing.jumps()) };
  }, [listing]);
  const present = useComputed(() => {
    const { listing, listed } = studio.insight;
    const place = studio.present.value;
    if (!place) return undefined;
    const sheet = studio.sheetNamed(place.file);
    const isListed = (sheet?.facts.isScript ? sheet : studio.running.value) === listed.value;
    if (isListed && place.address !== undefined) return listing.value?.rowOfAddress(place.address);
    return sheet === studio.shown.value ? listing.value?.rowOfLine(place.line) : undefined;
  }).value;
  return (
    <LinkedList
      label={text().listing}
      {...{ source, draw, present }}
      empty=""
      follow
      backdrop={(first, count) => <JumpArrows {...{ jumps, first, count, present }} />}
    />
  );
}
