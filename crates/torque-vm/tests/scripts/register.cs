// What the string register holds after each kind of read and store.
$box = new ScriptObject(Box) { size = 2.5; part[3] = 7; };
$table[1] = 4;
function element() { %n = $table[1] + 1; }
function field() { %n = Box.size + 1; }
function subscript() { %n = Box.part[3] + 1; }
function update() { Box.size *= 3; }
function updateElement() { $table[1]++; }
function storeElement() { $table[2] = "text"; }
function converted() { %n = ("1" @ "2") + 1; }
function counted() { %s = "before"; %n = strlen("four") + 1; }
function chosen(%which) { %s = "a"; if (%which && Box.size > 1) return; }
function untouched() { return; }
function inherits() { %s = "caller"; %t = untouched(); return %t @ "|" @ untouched(); }
echo(element(), " ", field(), " ", subscript(), " ", update(), " ", updateElement());
echo(storeElement(), " ", converted(), " ", counted(), " ", chosen(0), " ", chosen(1), " ", inherits());
function twice(%n) { $calls = $calls @ %n; return %n * 2; }
function order()
{
   %a = 1;
   %b = %a + (%a = 5) + %a;
   $table[twice(1), twice(2)] = twice(3) @ twice(4);
   Box.part[twice(5)] += twice(6) - twice(7);
   %c = %a @ (%a = "x") @ %a;
   return %b SPC %c SPC $table2_4 SPC Box.part10 SPC $calls SPC (twice(0) || twice(8) && 3);
}
echo(order());
