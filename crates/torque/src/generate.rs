//! Seeded programs that use the whole of a target's language, for property tests. They compile,
//! but mean nothing and need not end.

use fastrand::Rng;

use crate::syntax::BinaryOperator;
use crate::target::{Syntax, Target};

/// Few names in several spellings, some equal to strings, so that the tables' rules are exercised.
const WORDS: &[&str] =
    &["fire", "Fire", "FIRE", "Armor", "parent", "Parent", "dataBlock", "Default", "x", "True"];
const VARIABLES: &[&str] =
    &["%a", "%A", "%b", "%i", "%this", "$pref::Net", "$PREF::net", "$x:y", "$n"];
const PARAMETERS: &[&str] =
    &["%a", "%B", "%this", "%p", "%q", "%obj", "%neverUsed", "%unused", "%no"];
const NUMBERS: &[&str] = &[
    "0",
    "1",
    "7",
    "255",
    "007",
    "16777217",
    "2147483647",
    "0xFF",
    "0xFFFFFFFF",
    "0x80000001",
    "true",
    "false",
    "0.0",
    "1.0",
    "0.1",
    "1.50",
    "2.5e-7",
    "1e6",
    "3.14159265",
    "4294967296.5",
];
const STRINGS: &[&str] = &[
    "",
    "1",
    "0.1",
    "-1",
    "-2.5",
    "1e+06",
    "007",
    "true",
    "fire",
    "FIRE",
    "%p",
    "%A",
    "a b",
    "1 2 3",
    r"\c0\c9\cr",
    r"\x01\n\t",
    r#"\"\'\\"#,
    r"caf\xE9",
    "na\u{EF}ve",
    "// no comment",
    "//@dso target t2",
];

/// A program for `target`. The same seed always gives the same one.
pub fn program(seed: u64, target: &Target) -> String {
    let mut generator = Generator {
        random: Rng::with_seed(seed),
        syntax: target.syntax,
        text: String::new(),
        fuel: 0,
    };
    for _ in 0..generator.random.usize(1..10) {
        generator.fuel = generator.random.i32(5..80);
        generator.item();
    }
    generator.text
}

struct Generator {
    random: Rng,
    syntax: Syntax,
    text: String,
    /// How many more constructs may have parts, which bounds both size and depth.
    fuel: i32,
}

impl Generator {
    /// Writes tokens, with a line end or a comment after them now and then.
    fn put(&mut self, tokens: &str) -> &mut Self {
        self.text.push_str(tokens);
        self.text.push_str(match self.random.u8(..24) {
            0 | 1 => "\n",
            2 => " // note\r\n\n",
            3 if self.syntax == Syntax::LateTorque => " /* note\n */ ",
            _ => " ",
        });
        self
    }

    fn pick(&mut self, choices: &[&str]) -> &mut Self {
        let choice = choices[self.random.usize(..choices.len())];
        self.put(choice)
    }

    fn one_in(&mut self, chances: u8) -> bool {
        self.random.u8(..chances) == 0
    }

    /// A number below `all`, or below `simple` once the fuel is spent.
    fn choose(&mut self, simple: u8, all: u8) -> u8 {
        self.fuel -= 1;
        self.random.u8(..if self.fuel > 0 { all } else { simple })
    }

    /// From `least` to a few more of `part`, with `separator` between them.
    fn several(&mut self, least: usize, separator: &str, part: fn(&mut Self)) -> &mut Self {
        let most = least + if self.fuel > 0 { 3 } else { 0 };
        for index in 0..self.random.usize(least..=most) {
            if index > 0 {
                self.put(separator);
            }
            part(self);
        }
        self
    }

    fn item(&mut self) {
        match self.random.u8(..6) {
            0 | 1 => self.function(),
            2 => {
                _ = self
                    .put("package")
                    .pick(WORDS)
                    .put("{")
                    .several(1, "", Self::function)
                    .put("};")
            }
            _ => self.statement(),
        }
    }

    fn function(&mut self) {
        self.put("function").qualified().put("(");
        self.several(0, ",", |this| _ = this.pick(PARAMETERS)).put(") {");
        self.several(0, "", Self::statement).put("}");
    }

    fn qualified(&mut self) -> &mut Self {
        if self.one_in(3) {
            self.pick(WORDS).put("::");
        }
        self.pick(WORDS)
    }

    fn body(&mut self) -> &mut Self {
        if self.one_in(3) {
            self.statement();
            return self;
        }
        self.put("{").several(0, "", Self::statement).put("}")
    }

    fn header(&mut self, keyword: &str) -> &mut Self {
        self.put(keyword).put("(").expr();
        self.put(")")
    }

    fn statement(&mut self) {
        match self.choose(4, 13) {
            0 => self.pick(&["break;", "continue;", "return;"]),
            1 => self.put("return").several(1, "+", Self::expr).put(";"),
            2..=4 => self.action().put(";"),
            5 => self.header("if").body(),
            6 | 7 => self.header("if").body().put("else").body(),
            8 => self.header("while").body(),
            9 => self
                .put("for (")
                .for_part()
                .put(";")
                .several(1, "<", Self::expr)
                .put(";")
                .for_part()
                .put(")")
                .body(),
            10 => self.switch(),
            11 if self.syntax == Syntax::LateTorque => self.put("do").body().header("while"),
            _ => self.datablock(),
        };
    }

    fn for_part(&mut self) -> &mut Self {
        match self.random.u8(..8) {
            0 if self.syntax == Syntax::LateTorque => self,
            0 | 1 => self.pick(VARIABLES),
            2 => self.pick(VARIABLES).put("+ 1"),
            3 | 4 => self.put("%i").pick(&["= 0", "++"]),
            _ => self.action(),
        }
    }

    fn switch(&mut self) -> &mut Self {
        let keyword = if self.one_in(2) { "switch" } else { "switch$" };
        self.header(keyword).put("{").several(1, "", |this| {
            this.put("case").several(1, "or", Self::expr).put(":").several(0, "", Self::statement);
        });
        if self.one_in(2) {
            self.put("default:").several(0, "", Self::statement);
        }
        self.put("}")
    }

    fn parent(&mut self, is_possible: bool) -> &mut Self {
        if is_possible && self.one_in(2) { self.put(":").pick(WORDS) } else { self }
    }

    fn datablock(&mut self) -> &mut Self {
        let is_tribes = self.syntax == Syntax::Tribes;
        self.put("datablock")
            .pick(WORDS)
            .put("(")
            .pick(WORDS)
            .parent(!is_tribes)
            .put(")")
            .parent(is_tribes);
        self.put("{").several(1, "", Self::slot).put("};")
    }

    fn slot(&mut self) {
        if self.one_in(5) {
            self.put("datablock")
        } else {
            self.pick(WORDS).subscripts()
        };
        self.put("=").expr();
        self.put(";");
    }

    fn object(&mut self) -> &mut Self {
        self.fuel -= 1;
        if self.one_in(5) {
            self.header("new")
        } else {
            self.put("new").pick(WORDS)
        };
        self.put("(").several(0, "@", Self::expr);
        let can_inherit = self.syntax != Syntax::Tribes;
        if self.parent(can_inherit).one_in(5) {
            self.put(",").several(1, ",", Self::expr);
        }
        if self.put(")").one_in(3) {
            return self;
        }
        self.put("{")
            .several(0, "", Self::slot)
            .several(0, "", |this| _ = this.object().put(";"))
            .put("}")
    }

    fn subscripts(&mut self) -> &mut Self {
        if self.fuel > 0 && self.one_in(3) {
            self.put("[").several(1, ",", Self::expr).put("]")
        } else {
            self
        }
    }

    /// An object, a `.` and a name.
    fn member(&mut self) -> &mut Self {
        match self.choose(2, 5) {
            0 => self.pick(VARIABLES),
            1 => self.pick(WORDS),
            2 => self.header(""),
            3 => self.call(),
            _ => self.member().subscripts(),
        };
        self.put(".").pick(WORDS)
    }

    fn place(&mut self) -> &mut Self {
        if self.one_in(3) { self.member() } else { self.pick(VARIABLES) }.subscripts()
    }

    fn call(&mut self) -> &mut Self {
        if self.one_in(2) { self.member() } else { self.qualified() }
            .put("(")
            .several(0, ",", Self::expr)
            .put(")")
    }

    fn action(&mut self) -> &mut Self {
        match self.choose(2, 9) {
            0 => self.place().pick(&["++", "--"]),
            1..=3 => self.place().put("=").several(1, "-", Self::expr),
            4 => {
                let signs = ["+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="];
                self.place().pick(&signs).several(1, "*", Self::expr)
            }
            5 => self.object(),
            _ => self.call(),
        }
    }

    fn expr(&mut self) {
        match self.choose(4, 13) {
            0 => self.pick(NUMBERS),
            1 => {
                let quote = if self.one_in(4) { '\'' } else { '"' };
                let text = STRINGS[self.random.usize(..STRINGS.len())];
                self.put(&format!("{quote}{text}{quote}"))
            }
            2 => self.pick(WORDS),
            3 | 4 => self.place(),
            5 | 6 => self.header(""),
            7 => self.action(),
            8 => self.pick(&["-", "!", "!", "~"]).several(1, "&&", Self::expr),
            9 => self.several(1, "||", Self::expr).put("?").header("").put(":").several(
                1,
                "==",
                Self::expr,
            ),
            _ => {
                let operator = BinaryOperator::ALL[self.random.usize(..BinaryOperator::ALL.len())];
                self.several(2, operator.spelling(), Self::expr)
            }
        };
    }
}
