//! The words of BWL: keywords, reserved variables and built-ins. Bytecode files hold the numbers of
//! the last two, so new rows go at the end.

use crate::locale::Text;
use crate::table::table;

/// The variable whose value goes to the host with each `MOVE`.
pub const SPEED: &str = "speed";

/// The grammar, in EBNF.
pub const GRAMMAR: &str = r#"program    = { statement } ;
statement  = "START" | "END" | "SHOOT" | "SHIELD"
           | "SET" name expression
           | "MOVE" ( "UP" | "DOWN" | "LEFT" | "RIGHT" )
           | "WAIT" expression
           | "REPEAT" expression block
           | "WHILE" expression block
           | if ;
if         = "IF" expression block [ "ELSE" ( block | if ) ] ;
block      = "{" { statement } "}" ;
expression = and { "||" and } ;
and        = equality { "&&" equality } ;
equality   = comparison { ( "==" | "!=" ) comparison } ;
comparison = sum { ( "<" | ">" | "<=" | ">=" ) sum } ;
sum        = product { ( "+" | "-" ) product } ;
product    = unary { ( "*" | "/" | "%" ) unary } ;
unary      = ( "-" | "!" ) unary | operand ;
operand    = number | "TRUE" | "FALSE" | name | call | "(" expression ")" ;
call       = name "(" [ expression { "," expression } ] ")" ;
"#;

/// What a reader needs to know about a word.
#[derive(Debug)]
pub struct Word {
    /// The word as it is typed.
    pub name: &'static str,
    /// The names of the values that go with it.
    pub parameters: &'static [&'static str],
    /// What it does.
    pub description: Text,
}

const fn word(
    name: &'static str,
    parameters: &'static [&'static str],
    english: &'static str,
    spanish: &'static str,
) -> Word {
    Word { name, parameters, description: Text::new(english, spanish) }
}

table! {
    /// A word of the grammar.
    pub enum Keyword: Word {
        Start => word("START", &[],
            "Marks the start of the program. It is optional.",
            "Marca el inicio del programa. Es opcional."),
        End => word("END", &[],
            "Halts the program, which starts again 30 ticks later.",
            "Detiene el programa, que vuelve a empezar 30 ticks después."),
        Set => word("SET", &["name", "value"],
            "Creates a variable or changes its value.",
            "Crea una variable o cambia su valor."),
        Move => word("MOVE", &["direction"],
            "Moves the ship one step in this tick. The variable `speed` sets the step.",
            "Mueve la nave un paso en este tick. La variable `speed` fija el paso."),
        Up => word("UP", &[], "Towards the enemy.", "Hacia el enemigo."),
        Down => word("DOWN", &[], "Away from the enemy.", "Lejos del enemigo."),
        Left => word("LEFT", &[], "To the left.", "A la izquierda."),
        Right => word("RIGHT", &[], "To the right.", "A la derecha."),
        Shoot => word("SHOOT", &[],
            "Fires straight ahead, if the gun is ready and the shield is down.",
            "Dispara al frente, si el cañón está listo y el escudo está bajado."),
        Shield => word("SHIELD", &[],
            "Raises the shield for a moment, if there is enough energy.",
            "Levanta el escudo un momento, si hay energía suficiente."),
        Wait => word("WAIT", &["ticks"],
            "Ends this tick's work and goes on that many ticks later, 600 at most.",
            "Termina el trabajo de este tick y sigue esos ticks después, 600 como máximo."),
        Repeat => word("REPEAT", &["turns", "{ }"],
            "Runs a block that many times, 10,000 at most.",
            "Ejecuta un bloque ese número de veces, 10 000 como máximo."),
        While => word("WHILE", &["condition", "{ }"],
            "Runs a block again and again while the condition holds.",
            "Repite un bloque mientras se cumpla la condición."),
        If => word("IF", &["condition", "{ }"],
            "Runs a block if the condition holds.",
            "Ejecuta un bloque si se cumple la condición."),
        Else => word("ELSE", &["{ }"],
            "Runs a block if the condition of the `IF` before it does not hold.",
            "Ejecuta un bloque si no se cumple la condición del `IF` anterior."),
        True => word("TRUE", &[], "The number 1.", "El número 1."),
        False => word("FALSE", &[], "The number 0.", "El número 0."),
    }
}

table! {
    /// A read-only variable that the game keeps up to date.
    pub enum Reserved: Word {
        Health => word("health", &[],
            "The ship's health, from 100 down to 0.",
            "La salud de la nave, de 100 a 0."),
        Score => word("score", &[], "The points won so far.", "Los puntos ganados hasta ahora."),
        Wave => word("wave", &[], "The present wave, from 1 to 3.", "La oleada actual, de 1 a 3."),
        Tick => word("tick", &[],
            "The ticks since the match began. A second has 60.",
            "Los ticks desde que empezó la partida. Un segundo tiene 60."),
        ShipX => word("ship_x", &[],
            "The ship's distance from the left edge, from 0 to 480.",
            "La distancia de la nave al borde izquierdo, de 0 a 480."),
        ShipY => word("ship_y", &[],
            "The ship's distance from the top edge, from 0 to 480.",
            "La distancia de la nave al borde superior, de 0 a 480."),
        ShipEnergy => word("ship_energy", &[],
            "The energy for the shield and for high speed, from 0 to 100.",
            "La energía para el escudo y la alta velocidad, de 0 a 100."),
        ShieldTicks => word("shield_ticks", &[],
            "The ticks that the shield will stay up; 0 when it is down.",
            "Los ticks que el escudo seguirá levantado; 0 si está bajado."),
        ReloadTicks => word("reload_ticks", &[],
            "The ticks until the gun can fire; 0 when it is ready.",
            "Los ticks que faltan para poder disparar; 0 si el cañón está listo."),
        EnemyCount => word("enemy_count", &[],
            "The number of enemies on the field.",
            "El número de enemigos en el campo."),
    }
}

table! {
    /// A function that a program can call.
    pub enum Builtin: Word {
        EnemyAhead => word("enemy_ahead", &[],
            "Whether an enemy is in the line of fire.",
            "Si hay un enemigo en la línea de tiro."),
        EnemyDx => word("enemy_dx", &[],
            "How far right the nearest enemy is; negative if it is to the left.",
            "Cuánto a la derecha está el enemigo más cercano; negativo si está a la izquierda."),
        EnemyDy => word("enemy_dy", &[],
            "How far below the nearest enemy is; negative if it is above.",
            "Cuánto más abajo está el enemigo más cercano; negativo si está arriba."),
        EnemyVx => word("enemy_vx", &[],
            "How far right the nearest enemy moves in a tick.",
            "Cuánto avanza a la derecha el enemigo más cercano en un tick."),
        EnemyVy => word("enemy_vy", &[],
            "How far down the nearest enemy moves in a tick.",
            "Cuánto baja el enemigo más cercano en un tick."),
        EnemyDistance => word("enemy_distance", &[],
            "The distance to the nearest enemy; 999 if there is none.",
            "La distancia al enemigo más cercano; 999 si no hay ninguno."),
        BulletNear => word("bullet_near", &[],
            "Whether an incoming bullet is within 60 of the ship.",
            "Si se acerca una bala a menos de 60 de la nave."),
        BulletDx => word("bullet_dx", &[],
            "How far right the nearest incoming bullet is; negative if it is to the left.",
            "Cuánto a la derecha está la bala entrante más cercana; negativo si está a la izquierda."),
        BulletDy => word("bullet_dy", &[],
            "How far below the nearest incoming bullet is; negative if it is above.",
            "Cuánto más abajo está la bala entrante más cercana; negativo si está arriba."),
        BulletVx => word("bullet_vx", &[],
            "How far right the nearest incoming bullet moves in a tick.",
            "Cuánto avanza a la derecha la bala entrante más cercana en un tick."),
        BulletVy => word("bullet_vy", &[],
            "How far down the nearest incoming bullet moves in a tick.",
            "Cuánto baja la bala entrante más cercana en un tick."),
        BulletDistance => word("bullet_distance", &[],
            "The distance to the nearest incoming bullet; 999 if there is none.",
            "La distancia a la bala entrante más cercana; 999 si no hay ninguna."),
        TimeToHit => word("time_to_hit", &["dx", "dy"],
            "The ticks until a ship parked that far right and down from here is hit; 999 if it is safe, 0 if it cannot fly there.",
            "Los ticks hasta que alcancen a una nave parada a esa distancia a la derecha y abajo; 999 si está a salvo, 0 si no puede llegar allí."),
        RepairDx => word("repair_dx", &[],
            "How far right the nearest repair kit is; negative if it is to the left.",
            "Cuánto a la derecha está el botiquín más cercano; negativo si está a la izquierda."),
        RepairDy => word("repair_dy", &[],
            "How far below the nearest repair kit is; negative if it is above.",
            "Cuánto más abajo está el botiquín más cercano; negativo si está arriba."),
        RepairDistance => word("repair_distance", &[],
            "The distance to the nearest repair kit; 999 if there is none.",
            "La distancia al botiquín más cercano; 999 si no hay ninguno."),
        Random => word("random", &["count"],
            "A whole number from 0 to count - 1, drawn from the match's seed.",
            "Un número entero de 0 a count - 1, sacado de la semilla de la partida."),
        Abs => word("abs", &["value"], "The value without its sign.", "El valor sin su signo."),
        Sign => word("sign", &["value"],
            "-1, 0 or 1, as the value is negative, zero or positive.",
            "-1, 0 o 1, según el valor sea negativo, cero o positivo."),
        Min => word("min", &["a", "b"], "The smaller value.", "El valor menor."),
        Max => word("max", &["a", "b"], "The larger value.", "El valor mayor."),
        Clamp => word("clamp", &["value", "low", "high"],
            "The value, held between low and high.",
            "El valor, limitado entre low y high."),
        Floor => word("floor", &["value"], "The value rounded down.", "El valor redondeado hacia abajo."),
        Round => word("round", &["value"], "The nearest whole number.", "El número entero más cercano."),
        Sqrt => word("sqrt", &["value"],
            "The square root; 0 for a negative value.",
            "La raíz cuadrada; 0 si el valor es negativo."),
    }
}

macro_rules! found_by_name {
    ($($table:ty),*) => {$(
        impl $table {
            /// The word as it is typed.
            pub fn name(self) -> &'static str {
                self.info().name
            }

            /// The word with exactly this spelling.
            pub fn named(name: &[u8]) -> Option<Self> {
                Self::ALL.iter().copied().find(|word| word.name().as_bytes() == name)
            }
        }
    )*};
}

found_by_name!(Keyword, Reserved, Builtin);

impl Builtin {
    /// The number of arguments that it takes.
    #[inline]
    pub fn arity(self) -> usize {
        self.info().parameters.len()
    }

    /// How a call is written, such as `min(a, b)`.
    pub fn signature(self) -> String {
        format!("{}({})", self.name(), self.info().parameters.join(", "))
    }

    /// The result of a built-in that is plain arithmetic; `None` for one that asks the game.
    #[inline]
    pub fn calculate(self, arguments: &[f64]) -> Option<f64> {
        // `f64::min` may pick either zero, and could pick differently in WebAssembly.
        let smaller = |first: f64, second: f64| if second < first { second } else { first };
        let larger = |first: f64, second: f64| if second > first { second } else { first };
        Some(match (self, arguments) {
            (Self::Abs, &[value]) => value.abs(),
            (Self::Sign, &[value]) => f64::from(i8::from(value > 0.0) - i8::from(value < 0.0)),
            (Self::Min, &[first, second]) => smaller(first, second),
            (Self::Max, &[first, second]) => larger(first, second),
            (Self::Clamp, &[value, low, high]) => smaller(larger(value, low), high),
            (Self::Floor, &[value]) => value.floor(),
            (Self::Round, &[value]) => value.round(),
            (Self::Sqrt, &[value]) => larger(0.0, value).sqrt(),
            _ => return None,
        })
    }
}

/// The table that a word is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordKind {
    /// [`Keyword`].
    Keyword,
    /// [`Reserved`].
    Reserved,
    /// [`Builtin`].
    Builtin,
}

/// A word as an editor offers it.
#[derive(Debug)]
pub struct Usage {
    /// The word.
    pub word: &'static Word,
    /// What it is.
    pub kind: WordKind,
    /// How it is used, such as `WAIT ticks`.
    pub usage: String,
    /// The same, with `${name}` for each part to fill in.
    pub snippet: String,
}

/// Every word of the language.
pub fn usages() -> impl Iterator<Item = Usage> {
    let plain = |word: &'static Word, kind| {
        let fields = word.parameters.iter().map(|&parameter| match parameter {
            "{ }" => " {\n\t${}\n}".to_owned(),
            _ => format!(" ${{{parameter}}}"),
        });
        let usage = [&[word.name], word.parameters].concat().join(" ");
        Usage { word, kind, usage, snippet: word.name.to_owned() + &fields.collect::<String>() }
    };
    let call = |builtin: &Builtin| {
        let word = builtin.info();
        let fields: Vec<_> = word.parameters.iter().map(|name| format!("${{{name}}}")).collect();
        let snippet = format!("{}({})", word.name, fields.join(", "));
        Usage { word, kind: WordKind::Builtin, usage: builtin.signature(), snippet }
    };
    (Keyword::ALL.iter().map(move |keyword| plain(keyword.info(), WordKind::Keyword)))
        .chain(Reserved::ALL.iter().map(move |name| plain(name.info(), WordKind::Reserved)))
        .chain(Builtin::ALL.iter().map(call))
}

/// Where `MOVE` takes the ship.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Towards the enemy.
    Up,
    /// Away from the enemy.
    Down,
    /// To the left.
    Left,
    /// To the right.
    Right,
}

impl Direction {
    /// Every direction.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The keyword that names it.
    pub fn keyword(self) -> Keyword {
        match self {
            Self::Up => Keyword::Up,
            Self::Down => Keyword::Down,
            Self::Left => Keyword::Left,
            Self::Right => Keyword::Right,
        }
    }
}
