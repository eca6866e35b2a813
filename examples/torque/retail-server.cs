// Starts a Capture the Flag server from the scripts of Tribes 2, and tries some of its rules:
//    opsmith run examples/torque/retail-server.cs --beneath PATH/TO/base --ticks 1000
exec("scripts/serverDefaults.cs");
exec("scripts/message.cs");
exec("scripts/hud.cs");
exec("scripts/inventoryHud.cs");
exec("scripts/server.cs");
CreateServer("Katabatic", "CTF");
schedule(1000, 0, tryRules);

function tryRules()
{
   echo("result: ", $CurrentMission, " has ", Game.numTeams, " teams");

   %scout = new Player() { dataBlock = LightMaleHumanArmor; };
   %scout.setInventory(DiscAmmo, 40);
   echo("result: a scout who asks for 40 discs gets ", %scout.getInventory(DiscAmmo));

   %client = new GameConnection() { team = 1; kills = 3; };
   Game.awardScoreFlagCap(%client, $TeamFlag[2]);
   echo("result: a capture gives the team ", $TeamScore[1]);
   echo("result: 3 kills and a capture score ", %client.score);
}
