// Transforms, to the three decimals that do not depend on the order of rounding.
function rounded(%text)
{
   for (%i = 0; %i < getWordCount(%text); %i++)
      %all = %all SPC mFloor(getWord(%text, %i) * 1000 + 0.5);
   return %all;
}
$one = MatrixCreate("1 2 3", "0 0 1 90");
$two = "4 5 6 0.6 0.8 0 0.7";
echo(rounded($one), " |", rounded(MatrixMultiply($one, $two)));
echo(rounded(MatrixMulVector($two, "1 2 3")), " |", rounded(MatrixMulPoint($one, "1 2 3")));
echo(rounded(MatrixCreateFromEuler("0.3 0.5 0.9")), " |", rounded(VectorOrthoBasis("0.6 0.8 0 0.7")));
echo(getBoxCenter("0 0 0 2 4 7"), " |", rounded(MatrixMultiply("1 1 1", "2 2 2")));
