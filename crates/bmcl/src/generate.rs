//! Makes random programs for the built-in interface. Each is valid, and each handler ends.

use std::fmt::Write;

use fastrand::Rng;

use crate::operator::BinaryOp;

/// The events that generated monsters handle and await.
pub const EVENTS: [&str; 8] = [
    "playerhit",
    "hitplayer",
    "moveobstruct",
    "seeplayer",
    "endturn",
    "endforward",
    "endfire",
    "endpause",
];

const EDGE_VALUES: [i32; 16] =
    [0, 1, -1, 2, 8, 9, 31, 32, 63, 64, 127, -128, 256, 32768, i32::MAX, i32::MIN];

/// A program of one to three monsters.
pub fn program(seed: u64) -> String {
    let mut generator = Generator::new(seed);
    (0..=generator.below(3)).for_each(|index| generator.object(index));
    generator.text
}

/// A program of at least this many lines.
pub fn program_of_lines(seed: u64, lines: usize) -> String {
    let mut generator = Generator::new(seed);
    let mut index = 0;
    while generator.lines < lines {
        generator.object(index);
        index += 1;
    }
    generator.text
}

#[derive(Clone, Copy)]
struct Function {
    parameters: usize,
    has_result: bool,
}

struct Generator {
    random: Rng,
    text: String,
    lines: usize,
    indent: usize,
    /// How often the object's statements bear on contexts and waits, in percent.
    liveliness: u32,
    variables: usize,
    contexts: usize,
    /// Those written so far. A function calls only earlier ones, so only `countdown` recurses.
    functions: Vec<Function>,
    /// The locals in scope, and whether each may be assigned to.
    locals: Vec<(String, bool)>,
    next_local: usize,
    loops: usize,
    /// Calls of functions that the present routine may still make, which bounds its running time.
    calls_left: usize,
    has_result: bool,
}

impl Generator {
    fn new(seed: u64) -> Self {
        Self {
            random: Rng::with_seed(seed),
            text: String::new(),
            lines: 0,
            indent: 0,
            liveliness: 0,
            variables: 0,
            contexts: 0,
            functions: Vec::new(),
            locals: Vec::new(),
            next_local: 0,
            loops: 0,
            calls_left: 0,
            has_result: false,
        }
    }

    fn line(&mut self, text: impl AsRef<str>) {
        let text = text.as_ref();
        self.indent -= usize::from(text.starts_with('}'));
        _ = writeln!(self.text, "{:1$}{text}", "", 4 * self.indent);
        self.indent += usize::from(text.ends_with('{'));
        self.lines += 1;
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.u32(..choices.len() as u32) as usize]
    }

    fn below(&mut self, limit: usize) -> usize {
        self.random.u32(..limit as u32) as usize
    }

    fn object(&mut self, index: usize) {
        (self.variables, self.contexts) = (1 + self.below(4), 1 + self.below(4));
        self.liveliness = self.pick(&[10, 30, 50, 70]);
        self.functions.clear();
        self.line(format!("monster m{index} {{"));
        let names: Vec<_> = (0..self.variables).map(|variable| format!("v{variable}")).collect();
        self.line(format!("var {}: integer;", names.join(", ")));
        let action = if self.chance(15) { "turn(n);" } else { "v0 ^= n;" };
        self.line("function countdown(n): integer {");
        self.line("if (n <= 0) { return v0; }");
        self.line(action);
        let recursion = self.pick(&["return n + countdown(n - 1);", "return countdown(n - 1);"]);
        self.line(recursion);
        self.line("}");
        (0..self.below(5)).for_each(|_| self.function());
        self.routine("event init: {".to_owned(), 0, false);
        for event in EVENTS {
            if self.chance(40) {
                self.routine(format!("event {event}: {{"), 0, false);
            }
            for context in 0..self.contexts {
                if self.chance(15) {
                    self.routine(format!("event {event} c{context}: {{"), 0, false);
                }
            }
        }
        self.line("}");
    }

    fn function(&mut self) {
        let function = Function {
            parameters: self.pick(&[0, 0, 1, 1, 2, 2, 3, 4, 6, 9]),
            has_result: self.chance(50),
        };
        let names: Vec<_> =
            (0..function.parameters).map(|parameter| format!("p{parameter}")).collect();
        let result = if function.has_result { "integer " } else { "" };
        let heading =
            format!("function f{}({}): {result}{{", self.functions.len(), names.join(", "));
        self.routine(heading, function.parameters, function.has_result);
        self.functions.push(function);
    }

    fn routine(&mut self, heading: String, parameters: usize, has_result: bool) {
        self.locals = (0..parameters).map(|parameter| (format!("p{parameter}"), true)).collect();
        (self.next_local, self.calls_left, self.has_result) = (0, 3, has_result);
        self.line(heading);
        if !has_result || self.chance(70) {
            (0..=self.below(4)).for_each(|_| self.statement(0));
        }
        if has_result && self.chance(85) {
            self.return_statement();
        }
        self.line("}");
    }

    fn block(&mut self, depth: usize) {
        let outer = self.locals.len();
        (0..=self.below(3)).for_each(|_| self.statement(depth + 1));
        self.locals.truncate(outer);
    }

    fn statement(&mut self, depth: usize) {
        if self.chance(self.liveliness) {
            return self.lively_statement(depth);
        }
        let text = match self.below(if depth < 3 { 14 } else { 10 }) {
            0..=2 => self.assignment(0) + ";",
            3 | 4 => {
                let value = self.expression(0);
                format!("var {} = {value};", self.new_local(true))
            }
            5 | 6 => format!("sound({});", self.expression(0)),
            7 => self.call(0, false) + ";",
            8 if self.loops > 0 => {
                format!("if ({}) {{ {}; }}", self.expression(1), self.pick(&["break", "continue"]))
            }
            9 if depth > 0 => return self.return_statement(),
            8 | 9 => self.call(0, false) + ";",
            13 if self.loops < 2 => return self.while_loop(depth),
            _ => return self.if_chain(depth),
        };
        self.line(text);
    }

    fn lively_statement(&mut self, depth: usize) {
        let text = match self.below(if depth < 3 { 11 } else { 8 }) {
            0 | 1 => format!("turn({});", self.expression(2)),
            2 | 3 => format!("forward({});", self.expression(2)),
            4 => self.pick(&["fire();", "fire();", "pause(3);"]).to_owned(),
            5 => "stop();".to_owned(),
            6 | 7 => format!("wait({});", self.pick(&EVENTS)),
            _ => {
                let (star, context) = (self.pick(&["", "", "*"]), self.below(self.contexts));
                self.line(format!("context {star}c{context} {{"));
                self.block(depth);
                "}".to_owned()
            }
        };
        self.line(text);
    }

    fn new_local(&mut self, is_assignable: bool) -> String {
        self.next_local += 1;
        let name = format!("x{}", self.next_local);
        self.locals.push((name.clone(), is_assignable));
        name
    }

    fn return_statement(&mut self) {
        let text = if self.has_result {
            format!("return {};", self.expression(0))
        } else {
            "return;".to_owned()
        };
        self.line(text);
    }

    fn if_chain(&mut self, depth: usize) {
        let mut opening = "if";
        loop {
            let condition = self.condition();
            self.line(format!("{opening} ({condition}) {{"));
            self.block(depth);
            opening = "} else if";
            if self.chance(80) {
                break;
            }
        }
        if self.chance(40) {
            self.line("} else {");
            self.block(depth);
        }
        self.line("}");
    }

    fn while_loop(&mut self, depth: usize) {
        let (counter, rounds) = (self.new_local(false), 1 + self.below(3));
        self.line(format!("var {counter} = 0;"));
        if self.chance(50) {
            self.line(format!("while ({counter}++ < {rounds}) {{"));
        } else {
            self.line("while (1) {");
            self.line(format!("if (++{counter} > {rounds}) {{ break; }}"));
        }
        self.loops += 1;
        self.block(depth);
        self.loops -= 1;
        self.line("}");
    }

    /// Half are tosses of a coin, so that both ways are taken whatever the variables hold.
    fn condition(&mut self) -> String {
        if self.chance(50) { "random(2) & 1".to_owned() } else { self.expression(1) }
    }

    fn place(&mut self, to_assign: bool) -> String {
        if !self.locals.is_empty() && self.chance(60) {
            let index = self.below(self.locals.len());
            if let (name, is_assignable) = &self.locals[index]
                && (*is_assignable || !to_assign)
            {
                return name.clone();
            }
        }
        if self.chance(10) {
            "energy".to_owned()
        } else {
            format!("v{}", self.below(self.variables))
        }
    }

    fn assignment(&mut self, depth: usize) -> String {
        let place = self.place(true);
        let operator = self.pick(&["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"]);
        match self.below(6) {
            0 => format!("{place}{}", self.pick(&["++", "--"])),
            1 => format!("{place} = {place} {operator} {}", self.expression(depth + 1)),
            2 | 3 => format!("{place} {operator}= {}", self.expression(depth + 1)),
            _ => format!("{place} = {}", self.expression(depth)),
        }
    }

    fn call(&mut self, depth: usize, needs_result: bool) -> String {
        if !self.functions.is_empty() && self.calls_left > 0 {
            let index = self.below(self.functions.len());
            let Function { parameters, has_result } = self.functions[index];
            if has_result || !needs_result {
                self.calls_left -= 1;
                let arguments: Vec<_> =
                    (0..parameters).map(|_| self.expression(depth + 2)).collect();
                return format!("f{index}({})", arguments.join(", "));
            }
        }
        match self.below(6) {
            0 => format!("countdown({} & 3)", self.place(false)),
            1 | 2 => format!("random({})", self.expression(depth + 2)),
            _ => "playerdistance()".to_owned(),
        }
    }

    fn number(&mut self) -> String {
        match self.below(10) {
            0..=4 => self.random.i32(-3..=12).to_string(),
            5..=8 => self.pick(&EDGE_VALUES).to_string(),
            _ => format!("${:x}", self.random.u32(..)),
        }
    }

    fn expression(&mut self, depth: usize) -> String {
        match self.below(if depth < 3 { 16 } else { 6 }) {
            0 | 1 => self.number(),
            2..=5 => self.place(false),
            6 | 7 => self.call(depth, true),
            8 => format!("{}({})", self.pick(&["-", "!", "~"]), self.expression(depth + 1)),
            9 if self.chance(50) => format!("({})", self.assignment(depth + 1)),
            9 => {
                let [condition, then, otherwise] = [(); 3].map(|()| self.expression(depth + 1));
                format!("({condition} ? {then} : {otherwise})")
            }
            _ => {
                let mut text = self.expression(depth + 1);
                for _ in 0..self.pick(&[1, 1, 1, 2, 3]) {
                    let operator = self.pick(BinaryOp::ALL).text();
                    text = format!("{text} {operator} {}", self.expression(depth + 1));
                }
                format!("({text})")
            }
        }
    }
}
