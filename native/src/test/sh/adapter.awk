# Writes the C source of a library that defines CLBlast's C++ templates, forwards them to ours, and
# counts their statuses. Each template is passed exactly what its C function is, so the source only
# has to give the C++ name to a function with the C one's parameters.
#
# The first file has a line for each template: its mangled name, a tab, and its readable name. The
# second is jetblast.h.

function c_name(readable,    routine, type, letter) {
  routine = readable; sub(/^clblast::StatusCode clblast::/, "", routine)
  type = routine; sub(/<.*/, "", routine); sub(/^[^<]*</, "", type); sub(/\(.*/, "", type)
  if (type ~ /^unsigned short/) letter = "H"
  else if (type ~ /complex/ || routine ~ /^(Her|Hpr|Herk)$/) letter = type ~ /^(std::complex<)?float/ ? "C" : "Z"
  else letter = type ~ /^float/ ? "S" : "D"

  if (routine == "GemmTempBufferSize") return letter routine
  if (routine == "Gemm") return letter "gemmWithTempBuffer"
  routine = tolower(substr(routine, 1, 1)) substr(routine, 2)
  if (routine == "amax") return "i" letter routine
  if (routine ~ /^(nrm2|asum)$/ && letter ~ /[CZ]/) return (letter == "C" ? "Sc" : "Dz") routine
  return letter routine
}

FNR == NR {
  split($0, names, "\t")
  mangled["CLBlast" c_name(names[2])] = names[1]
  next
}

FNR == 1 { print "#include \"adapter.h\"" }

/^CLBlastStatusCode / {
  prototype = $0
  while (prototype !~ /;$/ && (getline line) > 0) prototype = prototype line
  name = prototype; sub(/^[^ ]* /, "", name); sub(/\(.*/, "", name)
  if (!(name in mangled)) next
  parameters = prototype; sub(/^[^(]*/, "", parameters); sub(/;$/, "", parameters)
  arguments = parameters; gsub(/[^(,]*[ *]/, "", arguments)
  printf "FORWARD(%s, \"%s\", %s, %s)\n", name, mangled[name], parameters, arguments
  delete mangled[name]
}

END {
  for (name in mangled) printf "#error jetblast.h has no %s\n", name
}
