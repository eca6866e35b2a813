// Bots choose the nearest enemy in front of them and walk towards it: vectors held in fields.
function Bot::think(%this)
{
   %best = 0;
   %bestDistance = 100000;
   for (%i = 0; %i < Bots.getCount(); %i++)
   {
      %other = Bots.getObject(%i);
      if (%other.team == %this.team || %other.health <= 0)
         continue;
      %distance = VectorDist(%this.position, %other.position);
      %toward = VectorNormalize(VectorSub(%other.position, %this.position));
      if (%distance < %bestDistance && VectorDot(%toward, %this.facing) > -0.5)
      {
         %best = %other;
         %bestDistance = %distance;
         %way = %toward;
      }
   }
   if (!%best)
      return;
   %this.facing = %way;
   %next = VectorAdd(%this.position, VectorScale(%way, 0.37));
   %this.position = getWord(%next, 0) SPC getWord(%next, 1) SPC mAbs(getWord(%next, 2));
}
function battle(%rounds)
{
   setRandomSeed(7);
   new SimGroup(Bots);
   for (%i = 0; %i < 32; %i++)
      Bots.add(new ScriptObject() {
         class = Bot; team = %i % 2; health = 100; facing = "0 1 0";
         position = getRandom(-400, 400) SPC getRandom(-400, 400) SPC getRandom(50);
      });
   for (%round = 0; %round < %rounds; %round++)
      for (%i = 0; %i < 32; %i++)
         Bots.getObject(%i).think();
   return Bots.getObject(5).position;
}
echo(battle(150));
