// Words, fields and records at their edges, in texts both short and long.
$text[0] = ""; $text[1] = "a"; $text[2] = " a  b "; $text[3] = "a\tb c\nd\t";
$text[4] = "one two three four five six\tseven eight\nnine ten eleven twelve";
$text[5] = VectorAdd("1 2.5 -3", "0 0 0");
function show(%text) { return "[" @ expandEscape(%text) @ "]"; }
for ($t = 0; $t < 6; $t++)
{
   $s = $text[$t];
   echo(getWordCount($s), " ", getFieldCount($s), " ", getRecordCount($s), show(firstWord($s)), show(restWords($s)));
   for ($i = 0; $i < 12; $i += 1 + ($i > 2) * 3)
   {
      echo(show(getWord($s, $i)), show(getWords($s, $i)), show(getWords($s, $i, $i + 1)), show(setWord($s, $i, "X")));
      echo(show(getField($s, $i)), show(getFields($s, $i, $i)), show(setField($s, $i, "X")), show(getRecord($s, $i)));
   }
   echo(show(getWord($s, -1)), show(removeWord($s @ " z", 0)), show(removeField($s, 5)));
}
