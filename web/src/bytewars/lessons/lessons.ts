import { translated } from "../../shell/language";
import { Stage } from "../core";
import { formatAddress } from "../panels/Stages";
import type { Session } from "../session";

export interface Lesson {
  /** Stored with the user's progress, so it never changes. */
  id: string;
  text: () => { title: string; paragraphs: string[]; goal: string };
  level: number;
  /** What the editor starts with. */
  source: string;
  /** Bytecode to show under the text. */
  listing?: string;
  isMet: (session: Session) => boolean;
}

function hasWon(level: number) {
  return ({ field, settings }: Session) =>
    settings.level.value === level && field.value.outcome === "victory";
}

const MYSTERY = `0000 LOAD health
0001 PUSH 50
0002 LT
0003 JZ 0006
0004 SHIELD
0005 JMP 0007
0006 SHOOT
0007 HALT`;

function listingOf({ program }: Session): string {
  const { length, rows } = program.value.stage(Stage.Bytecode);
  const lines = rows(0, Math.min(length, 20)).map(
    ({ label, detail }, address) => `${formatAddress(address)} ${label} ${detail}`,
  );
  return lines.map((line) => line.trim()).join("\n");
}

export const LESSONS: [Lesson, ...Lesson[]] = [
  {
    id: "move",
    level: 1,
    source: "REPEAT 20 {\n  MOVE LEFT\n  WAIT 1\n}\n",
    isMet: ({ field }) => (field.value.ships[0]?.x ?? 0) > 400,
    text: translated(
      {
        title: "Move",
        paragraphs: [
          "Time passes in ticks, 60 to a second. `MOVE` takes one step, and `WAIT 1` lets the tick pass. To go far, repeat both.",
          "When the program ends, it rests for 30 ticks and starts again. Press Run to see that, then change the program.",
        ],
        goal: "fly to the right, until `ship_x` is over 400.",
      },
      {
        title: "Moverse",
        paragraphs: [
          "El tiempo pasa en ticks, 60 por segundo. `MOVE` da un paso y `WAIT 1` deja pasar el tick. Para llegar lejos, repite los dos.",
          "Cuando el programa termina, descansa 30 ticks y vuelve a empezar. Pulsa Ejecutar para verlo y luego cambia el programa.",
        ],
        goal: "vuela a la derecha hasta que `ship_x` pase de 400.",
      },
    ),
  },
  {
    id: "shoot",
    level: 1,
    source: "WHILE TRUE {\n  WAIT 1\n}\n",
    isMet: hasWon(1),
    text: translated(
      {
        title: "Loop and shoot",
        paragraphs: [
          "`WHILE TRUE { … }` repeats its block for ever. Add `SHOOT` to it.",
          "Then try it without the `WAIT`, and watch the budget meter. The machine may run 200 instructions in a tick; a loop that never waits spends them all, and fires no faster.",
        ],
        goal: "win level 1.",
      },
      {
        title: "Repetir y disparar",
        paragraphs: [
          "`WHILE TRUE { … }` repite su bloque para siempre. Añádele `SHOOT`.",
          "Después prueba sin el `WAIT` y mira el medidor de presupuesto. La máquina puede ejecutar 200 instrucciones por tick; un bucle que nunca espera las gasta todas y no dispara más rápido.",
        ],
        goal: "gana el nivel 1.",
      },
    ),
  },
  {
    id: "aim",
    level: 2,
    source:
      "WHILE TRUE {\n  SET gap enemy_dx() + enemy_vx() * 40\n  IF gap < -4 { MOVE LEFT }\n\n  IF abs(gap) < 12 { SHOOT }\n  WAIT 1\n}\n",
    isMet: hasWon(2),
    text: translated(
      {
        title: "Sense and decide",
        paragraphs: [
          "Built-ins are the ship's senses. `enemy_dx()` tells how far right the nearest enemy is, and `enemy_vx()` how fast it moves. A bullet needs about 40 ticks, so `gap` is where to aim. The Machine panel shows its value.",
          "This pilot only ever turns left. Add an `IF` that turns it right. When it loses, the red marks on the timeline show where it was hit.",
        ],
        goal: "win level 2.",
      },
      {
        title: "Percibir y decidir",
        paragraphs: [
          "Las funciones predefinidas son los sentidos de la nave. `enemy_dx()` dice cuánto a la derecha está el enemigo más cercano, y `enemy_vx()` a qué velocidad va. Una bala tarda unos 40 ticks, así que `gap` es adónde apuntar. El panel Máquina muestra su valor.",
          "Este piloto solo gira a la izquierda. Añade un `IF` que lo haga girar a la derecha. Cuando pierde, las marcas rojas de la línea de tiempo muestran dónde le dieron.",
        ],
        goal: "gana el nivel 2.",
      },
    ),
  },
  {
    id: "errors",
    level: 1,
    source: "SET pause 5;\nWHILE health > 0 {\n  MOVE\n  WAIT puase\n}\n",
    isMet: ({ program }) => program.value.succeeded && program.value.symbolNames.includes("pause"),
    text: translated(
      {
        title: "Three kinds of error",
        paragraphs: [
          "The lexer cuts the text into tokens, and rejects a sign that it does not know. The parser builds the tree, and rejects tokens in a wrong order. The checker lists the symbols, and rejects a name that means nothing.",
          "This program has one error of each kind. Point at a word to see what each stage made of it.",
        ],
        goal: "mend all three.",
      },
      {
        title: "Tres clases de error",
        paragraphs: [
          "El analizador léxico corta el texto en tokens y rechaza los signos que no conoce. El sintáctico construye el árbol y rechaza los tokens mal ordenados. El semántico anota los símbolos y rechaza los nombres que no significan nada.",
          "Este programa tiene un error de cada clase. Señala una palabra para ver qué hizo con ella cada etapa.",
        ],
        goal: "corrige los tres.",
      },
    ),
  },
  {
    id: "stack",
    level: 1,
    source: "SET answer 2 + 3 * 4\nWAIT answer\n",
    isMet: ({ machine }) => machine.value.stack.join() === "5,4",
    text: translated(
      {
        title: "The stack",
        paragraphs: [
          "The machine calculates on a stack. `PUSH` puts a number on top, and `MUL` replaces the top two with their product. Step through with the `›` button or F10, and back with `‹` or F7.",
          "`MUL` comes before `ADD` because it lies deeper in the tree. Parentheses change the tree, and so the order.",
        ],
        goal: "add parentheses so that `answer` is 20, then step until the stack holds 5 and 4.",
      },
      {
        title: "La pila",
        paragraphs: [
          "La máquina calcula sobre una pila. `PUSH` pone un número encima y `MUL` cambia los dos de arriba por su producto. Avanza con el botón `›` o F10, y retrocede con `‹` o F7.",
          "`MUL` va antes que `ADD` porque está más abajo en el árbol. Los paréntesis cambian el árbol y, con él, el orden.",
        ],
        goal: "pon paréntesis para que `answer` valga 20 y avanza hasta que la pila tenga 5 y 4.",
      },
    ),
  },
  {
    id: "bytecode",
    level: 1,
    source: "IF health > 0 {\n  SHOOT\n}\n",
    listing: MYSTERY,
    isMet: (session) => listingOf(session) === MYSTERY,
    text: translated(
      {
        title: "Read bytecode",
        paragraphs: [
          "Bytecode has no blocks, only jumps. `JZ` pops a value and jumps if it is 0, which skips a block whose condition failed. `JMP` always jumps: back for a loop, or forward over an `ELSE`.",
        ],
        goal: "be the decompiler: write the source of this listing.",
      },
      {
        title: "Leer bytecode",
        paragraphs: [
          "El bytecode no tiene bloques, solo saltos. `JZ` desapila un valor y salta si es 0: así se omite un bloque cuya condición falló. `JMP` salta siempre: hacia atrás en un bucle, o hacia delante sobre un `ELSE`.",
        ],
        goal: "haz de descompilador: escribe el código de este listado.",
      },
    ),
  },
];
