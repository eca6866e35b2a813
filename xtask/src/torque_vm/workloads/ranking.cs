// A scoreboard is sorted again after every change: global tables and float arithmetic.
function resort(%count)
{
   for (%i = 1; %i < %count; %i++)
   {
      %client = $Rank[%i];
      for (%j = %i; %j > 0 && $Score[$Rank[%j - 1]] < $Score[%client]; %j--)
         $Rank[%j] = $Rank[%j - 1];
      $Rank[%j] = %client;
   }
}
function match(%kills)
{
   setRandomSeed(11);
   for (%i = 0; %i < 40; %i++)
      $Rank[%i] = 3000 + %i;
   for (%kill = 0; %kill < %kills; %kill++)
   {
      %killer = 3000 + getRandom(39);
      %victim = 3000 + getRandom(39);
      %expected = 1 / (1 + mPow(10, ($Score[%victim] - $Score[%killer]) / 400));
      $Score[%killer] += 32 * (1 - %expected);
      $Score[%victim] -= 32 * (1 - %expected);
      resort(40);
   }
   return $Rank[0] SPC mFloor($Score[$Rank[0]]);
}
echo(match(5000));
