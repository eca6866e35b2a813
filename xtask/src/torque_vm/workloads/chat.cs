// Chat commands are filtered, split and formatted: many small text functions.
$BadWords = "noob\tcamper\tcheater";
function censor(%text)
{
   for (%i = 0; %i < getFieldCount($BadWords); %i++)
   {
      %word = getField($BadWords, %i);
      if (strstr(strlwr(%text), %word) != -1)
         %text = strreplace(%text, %word, getSubStr("********", 0, strlen(%word)));
   }
   return %text;
}
function capitalise(%name)
{
   return strupr(getSubStr(%name, 0, 1)) @ getSubStr(%name, 1, 100);
}
function commandMe(%sender, %rest) { return "* " @ %sender SPC %rest; }
function commandTell(%sender, %rest) { return %sender @ " to " @ capitalise(firstWord(%rest)) @ ": " @ restWords(%rest); }
function chat(%sender, %message)
{
   %message = censor(trim(%message));
   if (getSubStr(%message, 0, 1) $= "/")
      return call("command" @ getSubStr(firstWord(%message), 1, 20), %sender, restWords(%message));
   return "\c2" @ %sender @ ": " @ %message;
}
function talk(%rounds)
{
   %line[0] = "  get the flag, you noob ";
   %line[1] = "/me fires at the camper on the hill";
   %line[2] = "/tell raptor meet me at the generator";
   %line[3] = "incoming from the north";
   for (%i = 0; %i < %rounds; %i++)
   {
      %shown = chat("Player" @ %i % 32, %line[%i % 4] SPC %i);
      %total = (%total + strlen(%shown) + getWordCount(%shown)) % 99991;
   }
   return %total SPC %shown;
}
echo(talk(60000));
