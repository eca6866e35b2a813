use opsmith_assets::definition::{Definition, read_fbi, read_lua};

/// Each unit as `name model script`, with `-` for what it does not state.
fn shown(units: impl IntoIterator<Item = Definition>) -> Vec<String> {
    let line = |it: Definition| [it.name, it.model, it.script].map(|it| it.unwrap_or("-".into()));
    units.into_iter().map(|unit| line(unit).join(" ")).collect()
}

fn lua(text: &str) -> Vec<String> {
    shown(read_lua(text.as_bytes()))
}

#[test]
fn an_fbi_has_keys_in_any_case_and_comments() {
    let text = "// [UNITINFO]\n[ UnitInfo ] {\n/* Objectname=old; */ UNITNAME = Tank ;\n\
                // script=old.cob;\n objectname=hull; [CUSTOM] { Objectname=inner; } }\n\
                [OTHER] { UnitName=other; }";
    for line_end in ["\n", "\r\n", "\r"] {
        assert_eq!(shown(read_fbi(text.replace('\n', line_end).as_bytes())), ["Tank hull -"]);
    }
    assert_eq!(read_fbi(b"[WEAPON] { name=gun; }"), None);
}

#[test]
fn a_lua_unit_is_named_by_the_key_it_is_returned_under() {
    let plain = r#"return { tank = { objectName = "Units\\hull.s3o", script = 'a.cob',
                     customparams = { objectname = "inner", script = "inner" } },
                   ["gun"] = { ["objectname"] = [==[gun]==]; --[[ script = "b.cob" ]] } }"#;
    assert_eq!(lua(plain), [r"tank Units\hull.s3o a.cob", "gun gun -"]);

    let converted = r#"local unitName = "tank" -- objectname = "old"
        local unitDef = { unitname = [[other]], objectName = unitName .. ".s3o" }
        local wreck = { description = unitDef.name }
        unitDef.featureDefs = wreck
        return lowerkeys({ [unitName] = unitDef })"#;
    assert_eq!(lua(converted), ["tank tank.s3o -"]);
    assert_eq!(lua("return { objectname = 'hull' }"), ["- hull -"]);
}

#[test]
fn what_only_running_would_tell_is_not_guessed() {
    let texts = [
        "return { tank = { objectname = pick() } }",
        "return { tank = { objectname = 'a', script = is_new and 'b.cob' or 'c.cob' } }",
        "local name = 'a' if big then name = 'b' end return { tank = { objectname = name } }",
        "local def = { objectname = 'a' } if big then def.objectname = 'b' end return { tank = def }",
        "return { tank = { objectname = ('%s'):format(x) } }",
        &"{".repeat(100_000),
        &format!("a = 'xx' {}", "a = a .. a ".repeat(100)),
    ];
    for text in texts {
        assert_eq!(lua(text), [""; 0], "{text}");
    }
}
