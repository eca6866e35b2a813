//! Makes valid programs from a seed, for property tests and benchmarks.

use fastrand::Rng;

use crate::Target;
use crate::isa::AXES;

const PIECES: [&str; 6] = ["base", "Turret", "flare1", "speed", "leg-1", "fire"];
const STATICS: [&str; 3] = ["moving", "gun", "delay"];
const FUNCTIONS: [&str; 6] = ["Create", "AimPrimary", "QueryWeapon2", "Killed", "walk", "lua_Tell"];
const OPERATORS: [&str; 15] =
    ["+", "-", "*", "/", "<", "<=", ">", ">=", "==", "!=", "&", "|", "^", "&&", "OR"];

/// A program that compiles for `target` and uses every statement that the target runs. It has
/// about `statements` outermost statements in each function.
pub fn program(seed: u64, target: Target, statements: usize) -> String {
    let mut generator = Generator { chance: Rng::with_seed(seed), target, locals: 0, loops: 0 };
    let mut text = format!(
        ".target {target}\n#define TWICE(x) ((x) * 2)\npiece {};\nstatic-var {};\n",
        PIECES.join(", "),
        STATICS.join(", ")
    );
    for name in FUNCTIONS {
        generator.locals = generator.chance.usize(..3);
        let parameters: Vec<_> = (0..generator.locals).map(|slot| format!("v{slot}")).collect();
        let count = generator.chance.usize(..=2 * statements);
        text += &format!("{name}({})\n{}\n", parameters.join(", "), generator.block(count, 3));
    }
    text
}

struct Generator {
    chance: Rng,
    target: Target,
    /// The locals that the function has declared so far.
    locals: usize,
    /// The loops around the present statement.
    loops: usize,
}

impl Generator {
    fn one_of(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.chance.usize(..choices.len())]
    }

    fn block(&mut self, statements: usize, depth: u32) -> String {
        let body: String = (0..statements).map(|_| self.statement(depth) + "\n").collect();
        format!("{{\n{body}}}")
    }

    fn inner_block(&mut self, depth: u32) -> String {
        let statements = self.chance.usize(..4);
        self.block(statements, depth - 1)
    }

    fn loop_body(&mut self, depth: u32) -> String {
        self.loops += 1;
        let body = self.inner_block(depth);
        self.loops -= 1;
        body
    }

    fn statement(&mut self, depth: u32) -> String {
        let template = match self.chance.u32(if depth > 0 { 0 } else { 5 }..16) {
            0 | 1 => return self.fill("if (E) ") + &self.inner_block(depth),
            2 => {
                let first = self.fill("if (E) ") + &self.inner_block(depth);
                let second = self.fill(" else if (E) ") + &self.inner_block(depth);
                return first + &second + " else " + &self.inner_block(depth);
            }
            3 => return self.fill("while (E) ") + &self.loop_body(depth),
            4 => return self.fill("for (V = E; E; ++V) ") + &self.loop_body(depth),
            5 if self.loops > 0 => self.one_of(&["break;", "continue;", "if (E) continue;"]),
            6 if self.locals < 8 => {
                self.locals += 1;
                return format!("var v{};", self.locals - 1);
            }
            7 => {
                self.one_of(&["return;", "return E;", "call-script F(E, E);", "start-script F();"])
            }
            8 if self.target == Target::Tak => self.one_of(&[
                "play-sound(\"boom\", E);",
                "V = Mission-Command(\"wait\", E);",
                "dont-shadow P;",
            ]),
            8 if self.target == Target::Recoil => self.one_of(&[
                "play-sound(\"boom\", E);",
                "scale P to E speed E;",
                "wait-for-scale P;",
            ]),
            9 | 10 => self.one_of(&["V = E;", "V = E;", "--V;", "get 4;", "set E to E;"]),
            _ => self.one_of(&[
                "move P to X E now;",
                "move P to X E speed E;",
                "turn P to X E now;",
                "turn P to X E speed E;",
                "spin P around X speed E;",
                "spin P around X speed E accelerate E;",
                "stop-spin P around X decelerate E;",
                "wait-for-turn P around X;",
                "wait-for-move P along X;",
                "show P; hide P; cache P; dont-cache P; dont-shade P;",
                "emit-sfx E from P;",
                "explode P type E | 256;",
                "sleep E; signal E; set-signal-mask E;",
                "attach-unit E to E; drop-unit E;",
            ]),
        };
        self.fill(template)
    }

    /// Replaces each `E`, `V`, `P`, `X` and `F` by an expression, variable, piece, axis and function.
    fn fill(&mut self, template: &str) -> String {
        let part = |character: char| match character {
            'E' => self.expression(3),
            'V' => self.variable(),
            'P' => self.one_of(&PIECES).to_owned(),
            'X' => self.one_of(&AXES).to_owned(),
            'F' => self.one_of(&FUNCTIONS).to_owned(),
            other => other.to_string(),
        };
        template.chars().map(part).collect()
    }

    fn variable(&mut self) -> String {
        let slot = self.chance.usize(..=self.locals);
        if slot < self.locals { format!("v{slot}") } else { self.one_of(&STATICS).to_owned() }
    }

    fn expression(&mut self, depth: u32) -> String {
        match self.chance.u32(if depth > 0 { 0 } else { 6 }..14) {
            0..3 => {
                let has_remainder = self.target != Target::Ta && self.chance.u32(..8) == 0;
                let operator = if has_remainder { "%" } else { self.one_of(&OPERATORS) };
                format!("{} {operator} {}", self.expression(depth - 1), self.expression(depth - 1))
            }
            3 => format!(
                "{}({})",
                self.one_of(&["", "!", "~", " -", "TWICE"]),
                self.expression(depth - 1)
            ),
            4 => format!("rand({}, {})", self.expression(depth - 1), self.expression(0)),
            5 => format!("get PIECE_XZ({})", self.expression(depth - 1)),
            6 => format!("<{:.2}>", self.chance.f64() * 720.0 - 360.0),
            7 => format!("[{:.3}]", self.chance.f64() * 60.0 - 30.0),
            8 => self.chance.i32(..).to_string(),
            9 => self.chance.i32(0..20).to_string(),
            10 => self.one_of(&["get HEALTH", "TRUE", "FIRE", "flare1", "leg-1"]).to_owned(),
            _ => self.variable(),
        }
    }
}
