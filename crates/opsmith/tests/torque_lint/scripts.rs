//! The rules that need only one file.

use crate::{Tree, check};

#[test]
fn a_local_is_unset_only_if_no_path_sets_it() {
    check(
        r#"
        function misspelt(%amount) { return %amonut + %AMOUNT; } //! unset-local
        function early() {
            echo(%late, %late); //! unset-local
            %late = 1;
        }
        function siblings(%test) {
            if (%test) %one = 1;
            else echo(%one); //! unset-local
            if (%test) { %gone = 1; return; }
            echo(%gone); //! unset-local
            switch (%test) { case 1: %maybe = 1; case 2: echo(); } //! argument-count
            if ((%tested = %test) > 1) echo(%maybe); else echo(%tested);
        }
        function turns(%count) {
            for (%at = 0; %at < %count; %at++) {
                while (%count) { if (%at) echo(%previous); else break; }
                echo(%never); //! unset-local
                %previous = %at;
            }
            while (%count) { if (%count--) { %found = 1; break; } return; }
            %never = %found;
        }
        function from_empty(%word) {
            echo(%count);
            %count++;
            %list = %list @ %word;
            %self = strlen(%self); //! unset-local
            return %count @ %list;
        }
        function right_first() { return %a + (%a = 1) @ (%b = 1) + %b; } //! unset-local
        echo(%of_the_caller);
        "#,
    );
}

#[test]
fn locals_can_be_reached_by_other_names() {
    check(
        r#"
        function elements(%arg1, %arg2) {
            %slot[0, 1] = %arg[1];
            %item0 = %slot0_1;
            return %item[0] @ %other[0]; //! unset-local
        }
        function tokens(%text, %name) {
            nextToken(%text, word, " ");
            return %word @ %rest; //! unset-local
        }
        function named(%text, %name) { nextToken(%text, %name, " "); return %word; }
        function evaluated(%code) { %given = 1; eval(%code); return %made; }
        function loaded(%file) { %given = 1; exec(%file); return %made; }
        "#,
    );
}

#[test]
fn a_local_is_unused_if_only_its_own_updates_read_it() {
    check(
        r#"
        function work(%spare, %changed) {
            %changed = 1;
            %result = work(); //! unused-local
            %count = 0; //! unused-local
            for (%turn = 0; %spare; %turn++) %count++; //! unused-local
            %object = new ScriptObject() { index = %next++; };
            %object.field[%key] = %key = 1;
            $global = 1;
        }
        "#,
    );
}

#[test]
fn operators_that_mislead() {
    check(
        r#"
        echo($a == "rain", "" != $a, $a == Rain); //! text-as-number empty-as-number text-as-number
        echo($a == "0 0 1", $a SPC $b == $c); //! text-as-number text-as-number
        echo($a.getName() == $b, "Team" @ $a == $b); //! text-as-number text-as-number
        echo($a == "5", $a == "-.5", $a == "true", $a == False, $a @ $b == 12, $a $= "x" == 1);
        switch ($a) { case 1: echo(1); case "two" or "three": echo(2); } //! text-as-number
        switch$ ($a) { case "two": echo(2); }
        echo($a $= "x" @ $b @ $c, $a !$= $b SPC $c); //! comparison-before-join comparison-before-join
        echo($a @ $b $= $c, $a $= ("x" @ $b), ($a $= $b) @ $c);
        echo($a ? 1 : $b ? 2 : $c ? 3 : 4); //! chained-ternary
        echo($a ? 1 : ($b ? 2 : 3), ($a ? 1 : $b) ? 2 : 3, $a ? $b ? 1 : 2 : 3);
        "#,
    );
}

#[test]
fn break_belongs_to_the_loop() {
    check(
        r#"
        while ($a) switch ($b) {
            case 1: echo(1); break; //! break-in-switch
            case 2: while ($c) break;
            case 3: continue; break;
            case 4: if ($c) break; echo(4); //! break-in-switch
            case 5: if ($c) { echo(5); break; }
        }
        switch ($b) {
            case 1: break; echo("runs"); //! outside-loop
        }
        "#,
    );
}

#[test]
fn unreachable_code_is_reported_once_for_each_run() {
    check(
        r#"
        function plain() { return; echo(1); echo(2); } //! unreachable-code
        function both(%a) { if (%a) return 1; else return 2; echo(1); } //! unreachable-code
        function one(%a) { if (%a) return 1; else if (%a) return 2; echo(1); }
        function cases(%a) { switch (%a) { case 1: return 1; default: return 2; } echo(1); } //! unreachable-code
        function endless() { while (true) { while (1) break; } echo(1); } //! unreachable-code
        function ends(%a) { while (true) { if (%a) break; } while (%a) return; echo(1); }
        function turn(%a) { while (%a) { continue; echo(1); } } //! unreachable-code
        function formal(%a) { if (%a) return 1; else return 2; return 0; }
        return;
        function never_defined() {} //! unreachable-code
        "#,
    );
}

#[test]
fn what_one_file_proves_about_functions() {
    check(
        r#"
        function twice() {}
        function Armor::twice() {}
        package One { function twice() { Parent::twice(); } };
        package one { function TWICE() {} }; //! duplicate-function
        function Twice() { Parent::twice(); } //! duplicate-function no-parent
        function SimObject::top(%this) { parent::top(%this); } //! no-parent
        function Armor::onAdd(%this) { Parent::onAdd(%this); }
        Parent::nowhere(); //! no-parent
        echo(strlen(), getWords("a", 0), setTargetSkin(1)); //! argument-count argument-count
        $object.getName(1);
        exec("scripts/of_the_game.cs");
        function mFloor(%one, %two) {}
        mFloor(1, 2);
        "#,
    );
}

#[test]
fn broken_code_is_linted_where_that_is_sound() {
    check(
        r#"
        function broken() {
            %lost = 1 +; //! syntax
            echo(%lost == "text"); //! text-as-number
        }
        function whole() { echo(%unset); } //! unset-local
        function cut() { %kept = 1; }
            echo(%kept); return; } //! syntax
        package { //! syntax
            function whole() { Parent::whole(); }
        }; //! syntax
        "#,
    );
}

#[test]
fn huge_functions_and_long_chains_are_linted_whole() {
    let many = |part: fn(usize) -> String| (0..5000).map(part).collect::<String>();
    let branches = many(|at| format!("if (%a == {at}) %v{at}[0] = 1; else "));
    let reads = many(|at| format!(" @ %v{at}[0]"));
    let text = format!("function huge(%a) {{ {branches} return; return %last{reads}; }}");
    assert_eq!(Tree::new(&[("a.cs", &text)]).codes("a.cs"), ["engine-limit", "unset-local"]);
}
