import { UnitFigure, type UnitPiece, type UnitScript } from "../core";
import type { RunPanelProps } from "../run";

/** The model that a script moves: the mod's own, or else a box for each piece. */
export class Figure {
  readonly core: UnitFigure;
  readonly pieces: UnitPiece[];
  /** The model's file; none for boxes. */
  readonly path: string | undefined;
  /** Why the mod's model cannot be shown. */
  readonly error: string | undefined;

  private readonly filesRevision: number;
  private readonly scriptPieces: string;

  constructor(
    private readonly frame: RunPanelProps,
    script: UnitScript,
  ) {
    let found: UnitFigure | undefined;
    try {
      found = UnitFigure.find(frame.mod, script);
    } catch (error) {
      this.error = error instanceof Error ? error.message : String(error);
    }
    this.core = found ?? UnitFigure.boxes(script);
    this.pieces = this.core.pieces();
    this.path = this.core.path();
    this.filesRevision = frame.filesRevision.peek();
    this.scriptPieces = script.pieces().join();
  }

  /** Whether it is still right after an edit, so that no model and no texture is read again. */
  fits(script: UnitScript): boolean {
    const fitsPieces = this.path !== undefined || script.pieces().join() === this.scriptPieces;
    return fitsPieces && this.frame.filesRevision.peek() === this.filesRevision;
  }
}
