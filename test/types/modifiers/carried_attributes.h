/* Written by carried_attributes.py, from Blender 5.2.2 LTS. */
/* clang-format off */
static const char carried_scene[] =
     "`meshes`:[{`name`:`Rich`,`positions`:[[0,0,0],[0,1,0.25],[1,1.75,0],[2,1,0.25],[2,0,0],[1,-0.5,0.125],[1.125,0"
     ".5,0.5],[1.875,-1,0],[0.5,2.5,0.5],[1.5,2.25,1]],`faces`:[[0,6,2,1],[6,4,3,2],[0,5,4,6],[5,7,4]],`edges`:[[2,8"
     "],[0,1],[3,4],[6,0],[6,2],[4,6],[1,2],[2,3],[0,5],[5,4],[5,7],[7,4]],`smooth`:[true,true,true,false],`attribut"
     "es`:[{`name`:`Pb`,`type`:`BOOLEAN`,`domain`:`POINT`,`values`:[true,false,false,true,true,true,false,false,true"
     ",true]},{`name`:`Pi`,`type`:`INT`,`domain`:`POINT`,`values`:[3,4,-9,5,-1,-2,9,-6,1,-9]},{`name`:`Pf`,`type`:`F"
     "LOAT`,`domain`:`POINT`,`values`:[-0.5,-0.5,2.0,1.5,-0.5,1.0,2.0,0.25,1.0,-0.5]},{`name`:`Pv`,`type`:`FLOAT_VEC"
     "TOR`,`domain`:`POINT`,`values`:[[1.5,0.25,1.25],[1.25,1.5,0.25],[0.75,0.25,2.0],[0.25,1.25,0.5],[-0.5,1.0,1.5]"
     ",[2.0,-0.25,0.0],[2.0,0.5,-0.25],[0.75,1.5,1.0],[1.5,2.0,0.25],[0.5,0.5,1.75]]},{`name`:`Pc`,`type`:`FLOAT_COL"
     "OR`,`domain`:`POINT`,`values`:[[1.25,1.5,1.0,1.75],[-0.5,1.25,0.25,1.0],[1.0,2.0,0.0,0.75],[1.5,2.0,0.75,-0.25"
     "],[1.25,2.0,1.5,-0.25],[0.0,1.5,1.0,0.75],[1.25,-0.5,1.25,-0.5],[0.5,1.75,1.75,1.75],[1.0,2.0,0.0,0.0],[1.5,0."
     "25,-0.5,0.25]]},{`name`:`Pq`,`type`:`QUATERNION`,`domain`:`POINT`,`values`:[[0.43329,0.74278,0.1238,0.49519],["
     "0.39316,0.33699,0.78632,0.33699],[0.2381,0.19048,0.7619,0.57143],[0.51534,-0.22904,0.45808,0.68712],[-0.28083,"
     "0.67399,0.67399,0.11233],[0.23643,-0.31524,0.78811,0.47287],[0.466,0.62134,0.10356,0.62134],[0.20751,0.69171,0"
     ".41503,0.55337],[0.05726,-0.22904,0.68712,0.68712],[0.44286,0.68889,0.29524,0.49207]]},{`name`:`Eb`,`type`:`BO"
     "OLEAN`,`domain`:`EDGE`,`values`:[false,false,false,false,true,true,false,false,false,true,false,true]},{`name`"
     ":`Ei`,`type`:`INT`,`domain`:`EDGE`,`values`:[-9,5,-9,-1,-2,-1,-6,-4,2,0,-7,-4]},{`name`:`Ef`,`type`:`FLOAT`,`d"
     "omain`:`EDGE`,`values`:[0.0,0.5,1.5,0.0,2.0,0.5,2.0,0.5,1.25,0.75,1.25,1.25]},{`name`:`Fb`,`type`:`BOOLEAN`,`d"
     "omain`:`FACE`,`values`:[true,true,true,false]},{`name`:`Fi`,`type`:`INT`,`domain`:`FACE`,`values`:[-1,-6,-1,7]"
     "},{`name`:`Fv`,`type`:`FLOAT_VECTOR`,`domain`:`FACE`,`values`:[[0.25,1.75,1.0],[-0.5,0.25,-0.5],[1.0,0.0,-0.5]"
     ",[0.0,1.25,1.5]]},{`name`:`Cb`,`type`:`BOOLEAN`,`domain`:`CORNER`,`values`:[false,false,true,false,false,false"
     ",true,false,true,false,true,false,true,true,false]},{`name`:`Ci`,`type`:`INT`,`domain`:`CORNER`,`values`:[-8,0"
     ",-7,-7,0,0,-4,4,9,-1,-5,-9,8,-8,9]},{`name`:`C2`,`type`:`FLOAT2`,`domain`:`CORNER`,`values`:[[0.25,1.75],[1.25"
     ",0.0],[1.75,1.5],[-0.5,1.0],[0.25,0.75],[-0.25,0.25],[1.75,2.0],[1.0,1.75],[0.25,1.25],[-0.25,2.0],[1.0,0.5],["
     "1.5,1.25],[-0.5,0.75],[1.75,1.0],[0.5,-0.5]]},{`name`:`Cc`,`type`:`FLOAT_COLOR`,`domain`:`CORNER`,`values`:[[0"
     ".0,0.25,0.75,1.75],[0.0,0.75,1.0,0.25],[0.5,2.0,-0.25,1.0],[1.5,0.75,2.0,1.5],[1.25,1.5,0.25,-0.25],[-0.5,-0.2"
     "5,0.0,0.0],[0.0,1.5,0.25,0.5],[0.75,1.75,1.5,0.5],[0.75,0.75,0.75,-0.25],[0.5,0.25,1.75,1.25],[0.0,1.75,1.5,-0"
     ".25],[0.75,-0.5,1.0,-0.25],[1.0,0.0,0.0,0.75],[-0.25,1.75,1.75,1.0],[-0.25,1.75,1.5,0.25]]},{`name`:`UVMap`,`t"
     "ype`:`FLOAT2`,`domain`:`CORNER`,`values`:[[1.75,-0.25],[0.5,0.75],[0.5,1.75],[1.5,-0.25],[1.25,0.5],[-0.25,-0."
     "5],[0.5,-0.5],[1.75,2.0],[-0.5,-0.25],[1.0,-0.25],[-0.5,0.25],[0.25,1.75],[1.0,0.0],[-0.25,1.25],[0.0,2.0]]},{"
     "`name`:`sharp_edge`,`type`:`BOOLEAN`,`domain`:`EDGE`,`values`:[false,false,false,false,true,false,false,false,"
     "false,false,false,false]}],`vertex_groups`:[{`name`:`G`,`indices`:[0,3,6,7],`weights`:[1,0.25,0.5,0.75]},{`nam"
     "e`:`B`,`indices`:[2,4,6],`weights`:[1,0.5,0.75]}]},{`name`:`Plain`,`positions`:[[0,0,0],[0,1,0.25],[1,1.75,0],"
     "[2,1,0.25],[2,0,0],[1,-0.5,0.125],[1.125,0.5,0.5],[1.875,-1,0],[0.5,2.5,0.5],[1.5,2.25,1]],`faces`:[[0,6,2,1],"
     "[6,4,3,2],[0,5,4,6],[5,7,4]],`edges`:[[2,8],[0,1],[3,4],[6,0],[6,2],[4,6],[1,2],[2,3],[0,5],[5,4],[5,7],[7,4]]"
     ",`smooth`:[true,true,true,false],`attributes`:[{`name`:`a`,`type`:`BOOLEAN`,`domain`:`CORNER`,`values`:[true,f"
     "alse,true,false,true,false,false,true,true,true,true,false,true,true,false]},{`name`:`b`,`type`:`BOOLEAN`,`dom"
     "ain`:`CORNER`,`values`:[true,false,true,true,true,false,false,false,true,true,false,false,false,false,false]},"
     "{`name`:`c`,`type`:`BOOLEAN`,`domain`:`CORNER`,`values`:[true,false,true,true,true,true,false,true,false,false"
     ",false,true,true,true,true]},{`name`:`crease_edge`,`type`:`FLOAT`,`domain`:`EDGE`,`values`:[1.75,0.5,0.25,0.75"
     ",-0.25,1.5,1.75,1.75,1.75,-0.25,0.25,0.25]},{`name`:`crease_vert`,`type`:`FLOAT`,`domain`:`POINT`,`values`:[-0"
     ".5,0.25,1.0,-0.25,0.5,1.5,-0.25,-0.25,-0.5,2.0]},{`name`:`material_index`,`type`:`INT`,`domain`:`FACE`,`values"
     "`:[-9,0,2,6]},{`name`:`Pm`,`type`:`FLOAT4X4`,`domain`:`POINT`,`values`:[[1.772356,-0.452557,-1.704097,0.0,2.02"
     "8883,-0.299039,2.189568,0.0,-0.200066,-0.978414,0.051758,0.0,1.25,0.0,-0.25,1.0],[0.035369,0.498747,-0.0,0.0,-"
     "1.691349,0.119942,0.432957,0.0,0.678657,-0.048127,2.664509,0.0,1.75,0.5,0.0,1.0],[2.550902,-0.651352,-1.438277"
     ",0.0,0.797934,2.046254,0.488514,0.0,0.777744,-0.709274,1.700601,0.0,0.0,-0.5,2.0,1.0],[0.830164,-0.453521,-2.8"
     "46954,0.0,1.640014,1.104056,0.302347,0.0,1.377785,-2.255019,0.760984,0.0,1.0,0.75,0.0,1.0],[-0.096307,-0.14998"
     "9,-0.983986,0.0,-0.020022,2.718817,-0.412469,0.0,0.746494,-0.005461,-0.07223,0.0,0.0,0.5,0.5,1.0],[1.642885,0."
     "419497,-0.432957,0.0,0.722085,-0.781994,1.982316,0.0,0.375624,-2.719504,-1.20963,0.0,2.0,1.25,2.0,1.0],[0.2056"
     "14,2.899456,0.742212,0.0,-1.517239,0.315687,-0.812912,0.0,-0.493583,-0.18266,0.850301,0.0,0.5,2.0,0.25,1.0],[-"
     "0.431762,2.383491,0.61851,0.0,-2.651843,-0.30931,-0.65921,0.0,-0.401428,-0.559946,1.877583,0.0,0.0,1.25,1.75,1"
     ".0],[0.988333,1.539237,-1.704097,0.0,0.685062,0.296709,0.665323,0.0,1.529711,-1.824972,-0.761225,0.0,1.25,2.0,"
     "1.0,1.0],[-0.907222,0.231652,-2.045919,0.0,0.872702,-0.759711,-0.473002,0.0,-1.183203,-1.574823,0.346356,0.0,-"
     "0.25,0.0,1.75,1.0]]},{`name`:`Em`,`type`:`FLOAT4X4`,`domain`:`EDGE`,`values`:[[-0.025217,-0.355599,-1.967972,0"
     ".0,-0.360284,0.648106,-0.112492,0.0,2.630912,1.412384,-0.28892,0.0,1.25,0.25,-0.25,1.0],[-1.004309,2.194455,1."
     "31842,0.0,-1.117043,-0.195253,-0.525919,0.0,-0.391279,-0.873128,1.155227,0.0,1.5,1.25,1.75,1.0],[0.788306,0.0,"
     "-2.372462,0.0,1.510091,-0.728257,0.501763,0.0,-0.888563,-2.045919,-0.295246,0.0,0.5,1.75,0.5,1.0],[0.093117,1."
     "313076,0.719138,0.0,0.433288,-1.449525,2.590587,0.0,2.962698,0.046912,-0.469277,0.0,-0.25,-0.5,-0.25,1.0],[0.4"
     "81588,-0.263093,-0.511229,0.0,1.41887,-0.593772,1.642176,0.0,-0.980797,-2.021627,0.116455,0.0,1.5,2.0,0.75,1.0"
     "],[1.308764,0.334182,-2.103677,0.0,0.276194,0.349343,0.227324,0.0,0.973047,-1.054245,0.43789,0.0,1.25,-0.25,2."
     "0,1.0],[0.185441,-0.405197,-2.459965,0.0,-0.844143,0.897338,-0.211441,0.0,1.284133,1.184833,-0.098359,0.0,1.0,"
     "0.5,0.0,1.0],[0.916559,0.234036,-2.846954,0.0,-1.40159,2.642116,-0.234036,0.0,1.244535,0.700795,0.45828,0.0,0."
     "75,1.75,1.75,1.0],[0.963176,0.897291,0.719138,0.0,-0.447347,-0.903965,1.727058,0.0,2.19975,-1.985165,-0.469277"
     ",0.0,0.5,0.0,-0.25,1.0],[0.18848,-0.048127,-2.743111,0.0,1.36095,1.463972,0.067826,0.0,0.547169,-0.510821,0.04"
     "6558,0.0,1.25,1.5,-0.5,1.0],[-0.234638,1.295293,-0.719138,0.0,0.414723,0.62892,0.997479,0.0,2.325745,-0.085594"
     ",-0.913008,0.0,0.0,-0.25,1.0,1.0],[0.062078,-0.033913,-0.997495,0.0,1.360657,-0.622423,0.10584,0.0,-1.248907,-"
     "2.727637,0.015011,0.0,2.0,0.75,1.25,1.0]]},{`name`:`Eq`,`type`:`QUATERNION`,`domain`:`EDGE`,`values`:[[0.26833"
     ",0.0,0.89443,0.35777],[0.76892,0.51261,0.17087,0.34174],[0.47633,0.10585,0.84681,-0.2117],[0.57499,0.5111,0.38"
     "333,0.5111],[-0.52223,0.69631,0.34816,-0.34816],[0.53867,0.0,0.68558,0.4897],[0.52579,0.0,0.81789,0.23368],[0."
     "38462,0.92308,0.0,0.0],[-0.37582,0.75165,0.45099,0.30066],[0.65465,0.43644,-0.43644,0.43644],[0.9135,0.33218,-"
     "0.16609,-0.16609],[-0.20751,0.55337,0.41503,0.69171]]},{`name`:`Ec`,`type`:`FLOAT_COLOR`,`domain`:`EDGE`,`valu"
     "es`:[[-0.25,0.0,-0.5,-0.5],[1.75,-0.5,0.25,2.0],[-0.5,1.25,1.5,1.75],[1.25,0.75,2.0,0.5],[-0.25,1.75,0.0,-0.25"
     "],[0.25,1.0,0.25,1.25],[1.25,1.0,0.0,0.25],[0.25,0.5,1.25,1.5],[1.75,1.0,0.25,1.25],[0.5,0.75,1.25,1.75],[-0.2"
     "5,0.25,-0.25,-0.5],[-0.5,-0.5,1.25,0.75]]},{`name`:`Cq`,`type`:`QUATERNION`,`domain`:`CORNER`,`values`:[[0.2,0"
     ".93333,0.26667,0.13333],[0.18429,0.0,0.98287,0.0],[-0.7093,-0.31524,0.63049,0.0],[0.50366,0.54944,-0.18315,0.6"
     "4102],[0.55709,0.74278,0.0,-0.37139],[0.28262,0.90437,0.22609,-0.22609],[-0.45868,0.61158,-0.20386,0.61158],[-"
     "0.64018,-0.51215,0.51215,-0.25607],[0.52223,-0.34816,0.34816,-0.69631],[0.29013,0.92841,0.0,0.2321],[0.50156,0"
     ".09119,0.72954,0.45596],[0.1685,0.33699,0.89865,0.22466],[-0.04398,0.70368,0.70368,0.08796],[-0.14691,-0.19588"
     ",0.68558,0.68558],[-0.27907,0.33489,0.44652,0.7814]]},{`name`:`sharp_edge`,`type`:`BOOLEAN`,`domain`:`EDGE`,`v"
     "alues`:[false,false,false,false,false,false,false,false,false,false,false,false]}]},{`name`:`Custom`,`position"
     "s`:[[0,0,0],[0,1,0.25],[1,1.75,0],[2,1,0.25],[2,0,0],[1,-0.5,0.125],[1.125,0.5,0.5],[1.875,-1,0],[0.5,2.5,0.5]"
     ",[1.5,2.25,1]],`faces`:[[0,6,2,1],[6,4,3,2],[0,5,4,6],[5,7,4]],`edges`:[[2,8],[0,1],[3,4],[6,0],[6,2],[4,6],[1"
     ",2],[2,3],[0,5],[5,4],[5,7],[7,4]],`smooth`:[true,true,true,false],`attributes`:[{`name`:`sharp_edge`,`type`:`"
     "BOOLEAN`,`domain`:`EDGE`,`values`:[false,false,false,false,false,false,false,false,false,false,false,false]},{"
     "`name`:`custom_normal`,`type`:`FLOAT_VECTOR`,`domain`:`CORNER`,`values`:[[-0.13885,0.49079,0.86015],[0.50203,-"
     "0.37057,0.78143],[-0.42599,0.30445,0.85196],[0.15179,-0.34833,0.925],[0.50203,-0.37057,0.78143],[0.01886,-0.46"
     "867,0.88317],[0.7505,0.28603,0.59577],[-0.42599,0.30445,0.85196],[-0.13885,0.49079,0.86015],[-0.31605,0.16984,"
     "0.93342],[0.01886,-0.46867,0.88317],[0.50203,-0.37057,0.78143],[-0.13851,0.48731,0.86217],[-0.29726,-0.0394,0."
     "95398],[0.04135,-0.39304,0.91859]]}],`vertex_groups`:[{`name`:`G`,`indices`:[0,3,6,7],`weights`:[1,0.25,0.5,0."
     "75]},{`name`:`B`,`indices`:[2,4,6],`weights`:[1,0.5,0.75]}]},{`name`:`Creased`,`positions`:[[0,0,0],[0,1,0.25]"
     ",[1,1.75,0],[2,1,0.25],[2,0,0],[1,-0.5,0.125],[1.125,0.5,0.5],[1.875,-1,0],[0.5,2.5,0.5],[1.5,2.25,1]],`faces`"
     ":[[0,6,2,1],[6,4,3,2],[0,5,4,6],[5,7,4]],`edges`:[[2,8],[0,1],[3,4],[6,0],[6,2],[4,6],[1,2],[2,3],[0,5],[5,4],"
     "[5,7],[7,4]],`smooth`:[true,true,true,false],`attributes`:[{`name`:`sharp_edge`,`type`:`BOOLEAN`,`domain`:`EDG"
     "E`,`values`:[false,false,false,false,true,false,false,false,false,false,false,false]},{`name`:`custom_normal`,"
     "`type`:`FLOAT_VECTOR`,`domain`:`CORNER`,`values`:[[-0.13885,0.49079,0.86015],[0.50203,-0.37057,0.78143],[-0.53"
     "587,0.27626,0.79783],[0.15179,-0.34833,0.925],[0.50203,-0.37057,0.78143],[0.01886,-0.46867,0.88317],[0.7505,0."
     "28603,0.59577],[-0.26188,0.33216,0.90614],[-0.13885,0.49079,0.86015],[-0.31605,0.16984,0.93342],[0.01886,-0.46"
     "867,0.88317],[0.50203,-0.37057,0.78143],[-0.13851,0.48731,0.86217],[-0.29726,-0.0394,0.95398],[0.04135,-0.3930"
     "4,0.91859]]}]},{`name`:`A`,`positions`:[[0,0,0],[0,1,0.25],[1,1.75,0],[2,1,0.25],[2,0,0],[1,-0.5,0.125],[1.125"
     ",0.5,0.5],[1.875,-1,0],[0.5,2.5,0.5],[1.5,2.25,1]],`faces`:[[0,6,2,1],[6,4,3,2],[0,5,4,6],[5,7,4]],`edges`:[[2"
     ",8],[0,1],[3,4],[6,0],[6,2],[4,6],[1,2],[2,3],[0,5],[5,4],[5,7],[7,4]],`smooth`:[true,true,true,false],`attrib"
     "utes`:[{`name`:`a`,`type`:`BOOLEAN`,`domain`:`POINT`,`values`:[false,false,false,false,false,false,false,false"
     ",false,true]},{`name`:`b`,`type`:`INT`,`domain`:`POINT`,`values`:[-1,-7,-1,-4,-6,-5,-8,-3,4,-8]},{`name`:`c`,`"
     "type`:`FLOAT`,`domain`:`FACE`,`values`:[-0.5,2.0,-0.25,1.5]},{`name`:`d`,`type`:`FLOAT`,`domain`:`EDGE`,`value"
     "s`:[1.25,1.5,0.75,-0.25,0.75,-0.5,0.0,1.5,-0.5,1.25,2.0,0.0]},{`name`:`e`,`type`:`FLOAT2`,`domain`:`FACE`,`val"
     "ues`:[[1.0,1.25],[-0.5,1.5],[0.5,-0.25],[0.5,0.75]]},{`name`:`f`,`type`:`FLOAT_VECTOR`,`domain`:`POINT`,`value"
     "s`:[[-0.25,0.5,-0.5],[1.0,-0.5,0.5],[0.75,0.0,0.5],[1.0,-0.25,2.0],[0.5,-0.25,1.0],[0.25,1.5,1.5],[0.25,0.75,0"
     ".75],[1.5,1.0,1.75],[1.25,-0.25,0.0],[2.0,1.25,1.5]]},{`name`:`g`,`type`:`BOOLEAN`,`domain`:`FACE`,`values`:[f"
     "alse,false,false,false]},{`name`:`h`,`type`:`BOOLEAN`,`domain`:`EDGE`,`values`:[false,false,false,true,true,tr"
     "ue,false,true,true,false,true,false]},{`name`:`i`,`type`:`BOOLEAN`,`domain`:`POINT`,`values`:[false,true,true,"
     "true,true,false,false,false,true,false]},{`name`:`j`,`type`:`INT`,`domain`:`FACE`,`values`:[1,1,9,-7]},{`name`"
     ":`k`,`type`:`FLOAT`,`domain`:`CORNER`,`values`:[1.25,0.5,1.25,1.25,0.75,1.0,-0.25,1.75,-0.5,0.0,-0.5,1.5,1.25,"
     "1.75,0.5]},{`name`:`l`,`type`:`FLOAT_VECTOR`,`domain`:`FACE`,`values`:[[0.25,1.75,0.75],[0.75,2.0,0.75],[1.0,0"
     ".5,1.25],[1.75,0.75,1.5]]},{`name`:`m`,`type`:`FLOAT_COLOR`,`domain`:`FACE`,`values`:[[1.5,0.0,-0.5,0.0],[0.5,"
     "2.0,0.25,1.75],[0.0,-0.25,0.0,1.0],[1.75,-0.5,-0.25,1.5]]},{`name`:`n`,`type`:`BOOLEAN`,`domain`:`EDGE`,`value"
     "s`:[false,false,true,true,false,false,false,false,true,false,false,true]},{`name`:`o`,`type`:`BOOLEAN`,`domain"
     "`:`FACE`,`values`:[false,false,true,false]},{`name`:`p`,`type`:`FLOAT`,`domain`:`FACE`,`values`:[0.25,0.25,1.7"
     "5,1.25]},{`name`:`q`,`type`:`QUATERNION`,`domain`:`FACE`,`values`:[[-0.14484,0.38624,0.4828,0.77249],[0.06337,"
     "0.76047,0.12674,0.63372],[-0.60698,0.34684,0.69369,0.17342],[-0.43251,0.57668,0.38446,0.57668]]},{`name`:`r`,`"
     "type`:`INT`,`domain`:`EDGE`,`values`:[6,-7,3,7,9,9,4,-8,2,5,-9,-3]},{`name`:`s`,`type`:`QUATERNION`,`domain`:`"
     "POINT`,`values`:[[-0.04897,0.78352,-0.19588,0.58764],[-0.44721,0.25555,0.76665,0.38333],[0.27562,0.63,0.55125,"
     "0.4725],[-0.05322,0.6387,0.4258,0.6387],[0.29449,0.33656,0.58898,0.67313],[0.61667,0.27408,0.68519,0.27408],[-"
     "0.23187,0.55649,0.46374,0.64923],[-0.36761,0.88226,0.0,0.29409],[0.51456,-0.18711,0.37422,0.74845],[0.64122,-0"
     ".28499,0.42748,0.56998]]},{`name`:`t`,`type`:`BOOLEAN`,`domain`:`FACE`,`values`:[true,false,false,false]},{`na"
     "me`:`u`,`type`:`FLOAT`,`domain`:`FACE`,`values`:[-0.25,-0.25,-0.5,1.0]},{`name`:`v`,`type`:`FLOAT_VECTOR`,`dom"
     "ain`:`FACE`,`values`:[[0.5,1.25,0.5],[0.75,2.0,1.25],[0.75,1.0,1.25],[-0.25,1.25,0.75]]},{`name`:`w`,`type`:`F"
     "LOAT2`,`domain`:`FACE`,`values`:[[0.0,1.0],[0.0,-0.5],[0.0,0.5],[0.75,0.0]]},{`name`:`x`,`type`:`BOOLEAN`,`dom"
     "ain`:`POINT`,`values`:[false,true,false,true,false,false,false,true,false,true]},{`name`:`y`,`type`:`FLOAT4X4`"
     ",`domain`:`POINT`,`values`:[[1.211141,0.0,0.309255,0.0,0.061209,0.968912,-0.239713,0.0,-0.299641,0.309255,1.17"
     "3489,0.0,1.25,1.0,1.0,1.0],[-0.048153,0.265825,-0.420735,0.0,-2.290721,-0.943886,-0.334182,0.0,-0.48596,0.9476"
     "96,0.654382,0.0,2.0,0.0,-0.5,1.0],[-0.547805,1.196975,-0.719138,0.0,-0.83167,-0.511063,-0.217117,0.0,-0.941114"
     ",0.718721,1.913177,0.0,2.0,1.0,2.0,1.0],[0.04461,0.134257,-1.99499,0.0,0.51069,0.547145,0.048241,0.0,2.013048,"
     "-1.871786,-0.080952,0.0,2.0,1.25,0.5,1.0],[0.830164,2.498437,-1.438277,0.0,0.209166,1.190332,2.188461,0.0,1.19"
     "6626,-0.352937,0.077597,0.0,1.5,0.5,1.0,1.0],[0.207541,0.11338,-0.711738,0.0,1.195982,0.060622,0.358402,0.0,0."
     "22342,-2.468292,-0.328051,0.0,0.5,-0.5,1.5,1.0],[-0.391064,0.213639,-2.459965,0.0,1.610656,-2.183947,-0.445716"
     ",0.0,-1.988238,-1.504168,0.185441,0.0,0.25,1.0,1.5,1.0],[-0.070256,-0.211441,-1.229982,0.0,-0.845018,1.517641,"
     "-0.212624,0.0,0.873888,0.468306,-0.130421,0.0,1.25,0.25,1.25,1.0],[-0.705617,-0.180174,-1.59127,0.0,-0.680361,"
     "2.664509,-0.0,0.0,1.982316,0.506168,-0.93633,0.0,1.5,0.75,1.5,1.0],[-0.534738,-0.0,-2.951958,0.0,-0.353811,0.6"
     "58187,0.064092,0.0,1.079411,0.599282,-0.195532,0.0,-0.25,2.0,1.5,1.0]]},{`name`:`z`,`type`:`FLOAT4X4`,`domain`"
     ":`FACE`,`values`:[[-0.129529,-0.033074,-0.737989,0.0,0.299956,1.208766,-0.10682,0.0,1.432944,-0.376321,-0.2346"
     "38,0.0,0.75,-0.5,-0.5,1.0],[1.453369,-0.371106,-0.0,0.0,0.181023,0.708942,0.681639,0.0,-0.50592,-1.981345,2.19"
     "5066,0.0,-0.5,-0.25,0.75,1.0],[0.321059,0.299097,0.239713,0.0,-0.298597,-0.205664,0.656538,0.0,0.655117,-0.752"
     "973,0.062078,0.0,0.75,0.25,0.5,1.0],[2.126827,1.981345,0.742212,0.0,-0.62214,0.420417,0.660448,0.0,0.913493,-1"
     ".710884,1.949592,0.0,0.5,-0.5,1.5,1.0]]},{`name`:`aa`,`type`:`BOOLEAN`,`domain`:`FACE`,`values`:[true,true,fal"
     "se,true]},{`name`:`ab`,`type`:`INT`,`domain`:`FACE`,`values`:[-2,0,8,-5]},{`name`:`ac`,`type`:`FLOAT2`,`domain"
     "`:`FACE`,`values`:[[-0.5,1.75],[1.5,-0.25],[0.0,0.25],[0.25,1.0]]},{`name`:`ad`,`type`:`FLOAT_COLOR`,`domain`:"
     "`FACE`,`values`:[[0.5,1.5,-0.5,0.5],[1.5,0.5,1.5,0.5],[1.25,0.0,1.0,-0.25],[0.75,-0.25,2.0,1.5]]},{`name`:`sha"
     "rp_edge`,`type`:`BOOLEAN`,`domain`:`EDGE`,`values`:[false,false,false,false,false,false,false,false,false,fals"
     "e,false,false]}],`vertex_groups`:[{`name`:`G`,`indices`:[0,3,6,7],`weights`:[1,0.25,0.5,0.75]},{`name`:`B`,`in"
     "dices`:[2,4,6],`weights`:[1,0.5,0.75]}]},{`name`:`B`,`positions`:[[0,0,0],[0,1,0.25],[1,1.75,0],[2,1,0.25],[2,"
     "0,0],[1,-0.5,0.125],[1.125,0.5,0.5],[1.875,-1,0],[0.5,2.5,0.5],[1.5,2.25,1]],`faces`:[[0,6,2,1],[6,4,3,2],[0,5"
     ",4,6],[5,7,4]],`edges`:[[2,8],[0,1],[3,4],[6,0],[6,2],[4,6],[1,2],[2,3],[0,5],[5,4],[5,7],[7,4]],`smooth`:[tru"
     "e,true,true,false],`attributes`:[{`name`:`a`,`type`:`INT`,`domain`:`POINT`,`values`:[2,8,8,7,9,-9,0,5,-5,-5]},"
     "{`name`:`b`,`type`:`FLOAT`,`domain`:`FACE`,`values`:[-0.25,1.75,0.0,2.0]},{`name`:`c`,`type`:`FLOAT`,`domain`:"
     "`EDGE`,`values`:[0.25,1.25,0.75,0.75,0.5,0.0,0.0,1.0,1.25,1.0,-0.25,1.75]},{`name`:`d`,`type`:`FLOAT_VECTOR`,`"
     "domain`:`CORNER`,`values`:[[0.0,0.5,0.5],[2.0,2.0,2.0],[1.75,-0.5,1.5],[-0.5,2.0,0.0],[1.0,1.5,-0.25],[1.25,-0"
     ".5,1.0],[1.75,2.0,1.0],[0.5,0.75,1.0],[1.0,1.75,1.25],[-0.5,-0.25,1.25],[-0.5,2.0,-0.5],[-0.5,-0.25,1.75],[0.0"
     ",1.5,1.5],[0.75,1.5,0.5],[1.75,2.0,0.75]]},{`name`:`e`,`type`:`FLOAT_VECTOR`,`domain`:`FACE`,`values`:[[1.25,0"
     ".25,1.75],[0.25,-0.25,1.5],[0.75,0.0,-0.25],[-0.5,0.75,1.0]]},{`name`:`f`,`type`:`FLOAT_COLOR`,`domain`:`FACE`"
     ",`values`:[[0.75,0.5,2.0,2.0],[-0.5,1.75,1.0,1.0],[1.0,0.75,0.5,0.75],[1.25,0.25,2.0,1.75]]},{`name`:`g`,`type"
     "`:`BOOLEAN`,`domain`:`POINT`,`values`:[false,true,false,false,true,false,true,true,false,false]},{`name`:`h`,`"
     "type`:`BOOLEAN`,`domain`:`POINT`,`values`:[true,false,true,false,true,false,true,true,false,false]},{`name`:`i"
     "`,`type`:`BOOLEAN`,`domain`:`CORNER`,`values`:[false,true,true,true,false,false,true,true,false,false,false,fa"
     "lse,true,true,true]},{`name`:`j`,`type`:`INT`,`domain`:`POINT`,`values`:[-9,-7,-4,5,3,7,0,-5,-5,7]},{`name`:`k"
     "`,`type`:`FLOAT2`,`domain`:`POINT`,`values`:[[-0.25,0.5],[-0.5,1.25],[1.0,2.0],[0.25,1.5],[1.0,-0.5],[1.5,0.25"
     "],[1.0,0.0],[2.0,0.0],[0.75,2.0],[0.25,-0.25]]},{`name`:`l`,`type`:`FLOAT2`,`domain`:`FACE`,`values`:[[1.5,1.5"
     "],[0.0,0.0],[1.0,1.75],[-0.5,1.5]]},{`name`:`m`,`type`:`FLOAT`,`domain`:`FACE`,`values`:[0.25,1.0,0.25,-0.5]},"
     "{`name`:`n`,`type`:`BOOLEAN`,`domain`:`CORNER`,`values`:[false,false,false,false,false,false,true,false,true,f"
     "alse,true,false,false,true,false]},{`name`:`o`,`type`:`BOOLEAN`,`domain`:`EDGE`,`values`:[true,true,false,true"
     ",true,true,false,false,false,true,false,true]},{`name`:`p`,`type`:`QUATERNION`,`domain`:`FACE`,`values`:[[0.43"
     "665,0.49903,0.74854,0.0],[0.22549,0.60132,0.15033,0.75165],[-0.13736,0.82416,0.0,0.54944],[0.52579,0.23368,0.0"
     ",0.81789]]},{`name`:`q`,`type`:`QUATERNION`,`domain`:`POINT`,`values`:[[-0.63636,0.54545,0.54545,0.0],[-0.1203"
     "9,0.48154,0.48154,0.72232],[0.16744,0.22326,0.7814,0.55815],[-0.91381,0.0,0.0,0.40614],[-0.20556,0.13704,-0.13"
     "704,0.95926],[0.3531,0.70621,0.10089,0.60532],[0.20751,0.13834,0.9684,0.0],[0.47519,0.67884,0.54308,0.13577],["
     "-0.39822,0.91021,-0.11378,0.0],[0.74673,-0.27154,-0.27154,0.54308]]},{`name`:`r`,`type`:`INT`,`domain`:`CORNER"
     "`,`values`:[3,4,-5,9,-5,8,8,-7,-2,3,-5,0,-3,3,2]},{`name`:`s`,`type`:`FLOAT_VECTOR`,`domain`:`FACE`,`values`:["
     "[0.0,0.25,0.5],[0.0,0.75,1.25],[1.5,0.5,-0.25],[1.5,0.5,0.25]]},{`name`:`t`,`type`:`FLOAT_COLOR`,`domain`:`FAC"
     "E`,`values`:[[1.25,-0.5,0.5,1.75],[1.75,-0.25,1.75,0.75],[1.25,0.5,1.75,-0.5],[-0.5,0.75,0.0,0.0]]},{`name`:`u"
     "`,`type`:`FLOAT4X4`,`domain`:`FACE`,`values`:[[0.092721,-0.511853,-1.136622,0.0,-0.835043,0.820734,-0.437719,0"
     ".0,1.85106,1.583542,-0.562113,0.0,2.0,-0.25,-0.25,1.0],[2.581676,0.65921,0.680361,0.0,-0.204386,1.759291,-0.92"
     "9043,0.0,-0.986939,1.232417,2.550902,0.0,0.0,1.75,0.5,1.0],[0.137076,0.035001,-1.99499,0.0,1.419845,0.472056,0"
     ".10584,0.0,0.945452,-2.847085,0.015011,0.0,0.0,2.0,2.0,1.0],[0.345902,1.041016,0.599282,0.0,-0.885395,-0.66465"
     "8,1.665625,0.0,2.132258,-1.106744,0.691804,0.0,0.0,1.5,-0.5,1.0]]},{`name`:`v`,`type`:`FLOAT4X4`,`domain`:`FAC"
     "E`,`values`:[[0.171345,0.043752,-2.493737,0.0,1.990213,0.140255,0.139209,0.0,0.177925,-2.493461,-0.031522,0.0,"
     "1.25,0.25,0.0,1.0],[-0.178246,-0.0,-0.983986,0.0,-0.707622,1.316374,0.128184,0.0,1.94294,1.078707,-0.351958,0."
     "0,0.75,-0.5,1.25,1.0],[0.71124,1.10769,-0.719138,0.0,1.025001,0.248476,1.396471,0.0,1.47904,-1.483152,-0.82170"
     "7,0.0,1.0,1.5,1.75,1.0],[0.046558,0.025435,-0.748121,0.0,2.603759,0.863887,0.191412,0.0,0.5525,-1.660348,-0.02"
     "2065,0.0,0.75,0.0,1.75,1.0]]},{`name`:`w`,`type`:`FLOAT_COLOR`,`domain`:`FACE`,`values`:[[-0.5,1.75,1.5,-0.5],"
     "[-0.25,0.75,0.75,0.75],[1.5,-0.5,2.0,0.75],[1.75,-0.25,1.25,2.0]]},{`name`:`z`,`type`:`QUATERNION`,`domain`:`F"
     "ACE`,`values`:[[-0.38592,0.66158,0.55132,0.33079],[0.4842,0.83006,-0.27669,0.0],[0.15617,0.93704,0.31235,0.0],"
     "[0.53689,0.0,0.83517,-0.11931]]},{`name`:`aa`,`type`:`QUATERNION`,`domain`:`FACE`,`values`:[[0.18861,0.37722,0"
     ".75443,0.50296],[0.06337,0.38023,0.25349,0.88721],[0.06008,-0.24034,-0.12017,0.96135],[-0.19654,0.26205,0.5241"
     ",0.78615]]},{`name`:`ab`,`type`:`QUATERNION`,`domain`:`FACE`,`values`:[[-0.05019,0.70264,0.70264,-0.10038],[-0"
     ".61632,0.0,0.35218,0.70436],[-0.4842,0.0,0.27669,0.83006],[0.9135,0.33218,0.16609,0.16609]]},{`name`:`ac`,`typ"
     "e`:`QUATERNION`,`domain`:`FACE`,`values`:[[-0.52031,0.29732,0.74329,-0.29732],[0.47963,0.27408,0.13704,0.82223"
     "],[-0.43001,0.73715,0.36858,0.36858],[-0.07881,0.94573,0.0,-0.31524]]},{`name`:`ad`,`type`:`QUATERNION`,`domai"
     "n`:`FACE`,`values`:[[0.51848,0.62217,-0.41478,-0.41478],[0.06917,0.55337,0.0,0.83006],[-0.32041,0.49841,0.5696"
     "2,0.56962],[0.64715,0.7396,0.0,0.1849]]},{`name`:`sharp_edge`,`type`:`BOOLEAN`,`domain`:`EDGE`,`values`:[false"
     ",false,false,false,false,false,false,false,false,false,false,false]}]},{`name`:`Spiral`,`smooth`:[true,true,tr"
     "ue,true],`edges`:[],`attributes`:[{`name`:`custom_normal`,`type`:`FLOAT_VECTOR`,`domain`:`CORNER`,`values`:[[-"
     "3e-05,0.59039,0.80712],[0.29172,-0.41096,0.86372],[-0.43534,0.2159,0.874],[-3e-05,0.59039,0.80712],[-0.43534,0"
     ".2159,0.874],[0.60492,0.16986,0.77796],[-3e-05,0.59039,0.80712],[0.60492,0.16986,0.77796],[-0.08032,-0.37924,0"
     ".92181],[-3e-05,0.59039,0.80712],[-0.08032,-0.37924,0.92181],[-0.26186,0.48334,0.83535]]}],`positions`:[[0,0,0"
     "],[1,0,0],[0,1,0],[-1,0.25,0],[0,-1,0],[2,0.02,0]],`faces`:[[0,1,2],[0,2,3],[0,3,4],[0,4,5]]},{`name`:`Bowtie`"
     ",`smooth`:[true,true],`edges`:[[0,6],[6,1],[1,0],[6,4],[4,3],[3,6]],`positions`:[[0,0,0],[0,1,0.25],[1,1.75,0]"
     ",[2,1,0.25],[2,0,0],[1,-0.5,0.125],[1.125,0.5,0.5]],`faces`:[[0,6,1],[6,4,3]],`attributes`:[{`name`:`sharp_edg"
     "e`,`type`:`BOOLEAN`,`domain`:`EDGE`,`values`:[false,false,false,false,false,false]}]}],`pointclouds`:[{`name`:"
     "`Cloud`,`positions`:[[2,1,0.25],[2,0,0],[1,-0.5,0.125],[1.125,0.5,0.5],[1.875,-1,0]],`attributes`:[{`name`:`Pb"
     "`,`type`:`BOOLEAN`,`domain`:`POINT`,`values`:[true,false,false,false,false]},{`name`:`Pf`,`type`:`FLOAT`,`doma"
     "in`:`POINT`,`values`:[1.25,0.25,-0.5,0.75,1.25]},{`name`:`Pc`,`type`:`FLOAT_COLOR`,`domain`:`POINT`,`values`:["
     "[0.75,1.75,0.75,0.25],[2.0,-0.5,-0.5,1.25],[-0.5,0.0,0.5,1.5],[-0.5,-0.5,0.25,-0.25],[1.5,0.0,-0.5,1.5]]},{`na"
     "me`:`Pm`,`type`:`FLOAT4X4`,`domain`:`POINT`,`values`:[[0.763799,2.298707,-0.61851,0.0,-1.39197,0.681244,0.8129"
     "12,0.0,0.916002,0.096018,1.488026,0.0,0.25,0.25,1.25,1.0],[-0.21669,1.196212,-1.89331,0.0,0.048658,1.481389,0."
     "930387,0.0,0.497482,0.013902,-0.048153,0.0,2.0,1.75,0.5,1.0],[2.126827,-0.543068,-2.044916,0.0,1.26242,1.18798"
     "2,0.997495,0.0,0.393253,-0.9798,0.669211,0.0,1.75,1.0,1.75,1.0],[-0.126461,0.698114,-2.135215,0.0,0.008948,0.9"
     "50605,0.310273,0.0,1.497569,0.013422,-0.084307,0.0,1.25,1.75,2.0,1.0],[-0.351958,0.192275,-2.213969,0.0,0.0151"
     "6,2.241718,0.192275,0.0,1.728417,0.011791,-0.273745,0.0,0.5,0.5,0.5,1.0]]},{`name`:`Kf`,`type`:`INT`,`domain`:"
     "`POINT`,`values`:[-5,3,4,-8,-6]}]}],`hair_curves`:[{`name`:`Hair`,`positions`:[[0,0,0],[0,1,0.25],[1,1.75,0],["
     "2,1,0.25],[2,0,0],[1,-0.5,0.125],[1.125,0.5,0.5]],`curve_sizes`:[2,4,1],`attributes`:[{`name`:`Pi`,`type`:`INT"
     "`,`domain`:`POINT`,`values`:[2,-9,-1,8,-8,0,3]},{`name`:`Pv`,`type`:`FLOAT_VECTOR`,`domain`:`POINT`,`values`:["
     "[-0.5,0.75,0.75],[0.5,1.75,-0.5],[0.25,-0.25,0.75],[-0.25,2.0,2.0],[-0.25,0.0,0.5],[1.0,1.75,0.75],[0.25,-0.5,"
     "2.0]]},{`name`:`Kb`,`type`:`BOOLEAN`,`domain`:`CURVE`,`values`:[false,true,false]},{`name`:`Kf`,`type`:`FLOAT`"
     ",`domain`:`CURVE`,`values`:[1.5,1.75,2.0]},{`name`:`Pf`,`type`:`FLOAT2`,`domain`:`CURVE`,`values`:[[0.75,0.5],"
     "[0.5,1.0],[1.0,1.5]]}]}],`armatures`:[{`name`:`Rig`,`bones`:[{`name`:`G`,`tail`:[0,1,0]},{`name`:`B`,`tail`:[0"
     ",1,0]}]}],`objects`:[{`name`:`Rich`,`data`:`Rich`,`location`:[0.0,3,1],`rotation_euler`:[0.25,0.5,0.0],`scale`"
     ":[1,1.5,0.75]},{`name`:`Plain`,`data`:`Plain`,`location`:[0.5,3,1],`rotation_euler`:[0.25,0.5,0.25],`scale`:[1"
     ",1.5,0.75]},{`name`:`Custom`,`data`:`Custom`,`location`:[1.0,3,1],`rotation_euler`:[0.25,0.5,0.5],`scale`:[1,1"
     ".5,0.75]},{`name`:`Creased`,`data`:`Creased`,`location`:[1.5,3,1],`rotation_euler`:[0.25,0.5,0.75],`scale`:[1,"
     "1.5,0.75]},{`name`:`A`,`data`:`A`,`location`:[2.0,3,1],`rotation_euler`:[0.25,0.5,1.0],`scale`:[-1,1,1]},{`nam"
     "e`:`B`,`data`:`B`,`location`:[2.5,3,1],`rotation_euler`:[0.25,0.5,1.25],`scale`:[1,1.5,0.75]},{`name`:`Spiral`"
     ",`data`:`Spiral`,`location`:[3.0,3,1],`rotation_euler`:[0.25,0.5,1.5],`scale`:[1,1.5,0.75]},{`name`:`Bowtie`,`"
     "data`:`Bowtie`,`location`:[3.5,3,1],`rotation_euler`:[0.25,0.5,1.75],`scale`:[1,1.5,0.75]},{`name`:`Cloud`,`da"
     "ta`:`Cloud`,`location`:[4.0,3,1],`rotation_euler`:[0.25,0.5,2.0],`scale`:[1,1.5,0.75]},{`name`:`Hair`,`data`:`"
     "Hair`,`location`:[4.5,3,1],`rotation_euler`:[0.25,0.5,2.25],`scale`:[1,1.5,0.75]},{`name`:`Rig`,`data`:`Rig`,`"
     "location`:[5.0,3,1],`rotation_euler`:[0.25,0.5,2.5],`scale`:[1,1.5,0.75],`pose`:{`bones`:[{`name`:`G`,`rotatio"
     "n_quaternion`:[0.8,0.6,0,0]},{`name`:`B`,`location`:[0.25,0,0.5]}]}}],`collections`:[{`name`:`Pair`,`objects`:"
     "[`Custom`,`Cloud`]}]";

static const struct carried_case {
    const char *title, *data, *edits, *rows;
} carried_cases[] = {
    {"array", "Rich",
     "{`add`:`objects`,`value`:{`name`:`O`,`data`:`Rich`,`modifiers`:[{`type`:`ARRAY`,`use_object_offset`:true,`offs"
     "et_object`:`Plain`}]}}",
     "mP# count 20 mE# count 24 mF# count 8 mC# count 30 mPf B -1.477 mC2 C2 -5.587 mCb Cb -1.498 mCc Cc -11.668 mCi"
     " Ci -19.867 mEb Eb 0.298 mEf Ef -2.710 mEi Ei 7.519 mFb Fb 1.726 mFi Fi 0.983 mFv Fv -3.129 mPf G -0.173 mPb "
     "Pb 0.017 mPc Pc 0.421 mPf Pf -2.575 mPi Pi 6.275 mPq Pq -1.568 mPv Pv 0.174 mC2 UVMap -7.088 mCv normals "
     "-4.511 mFb shade_smooth 1.726 mEb sharp_edge -1.103"},
    {"array", "Custom",
     NULL,
     "mP# count 20 mE# count 24 mF# count 8 mC# count 30 mPf B -1.477 mPf G -0.173 mCv normals 0.598 mFb "
     "shade_smooth 1.726"},
    {"merging array", "Rich",
     "{`add`:`objects`,`value`:{`name`:`O`,`data`:`Rich`,`modifiers`:[{`type`:`ARRAY`,`count`:3,`use_merge_vertices`"
     ":true}]}}",
     "mP# count 26 mE# count 34 mF# count 12 mC# count 45 mPf B -0.104 mC2 C2 0.008 mCb Cb 0.251 mCc Cc -0.612 mCi "
     "Ci 2.538 mEb Eb -0.177 mEf Ef 0.344 mEi Ei 4.468 mFb Fb -0.316 mFi Fi 1.213 mFv Fv -0.520 mPf G 0.088 mPb Pb "
     "-0.034 mPc Pc 0.019 mPf Pf 0.162 mPi Pi 1.169 mPq Pq -0.284 mPv Pv 1.135 mC2 UVMap 0.012 mCv normals 0.150 mFb"
     " shade_smooth -0.316 mEb sharp_edge -0.037"},
    {"merging array", "Plain",
     NULL,
     "mP# count 26 mE# count 34 mF# count 12 mC# count 45 mCq Cq 0.063 mEc Ec -0.289 mEm Em 1.198 mEq Eq 1.300 mPm "
     "Pm -4.312 mCb a 0.273 mCb b -0.036 mCb c -0.381 mEf crease_edge 0.634 mPf crease_vert -0.161 mFi "
     "material_index 1.776 mCv normals 0.148 mFb shade_smooth -0.316"},
    {"merging array", "Custom",
     NULL,
     "mP# count 26 mE# count 34 mF# count 12 mC# count 45 mPf B -0.104 mPf G 0.088 mCv normals 3.456 mFb "
     "shade_smooth -0.316"},
    {"solidify", "Rich",
     "{`add`:`objects`,`value`:{`name`:`O`,`data`:`Rich`,`modifiers`:[{`type`:`SOLIDIFY`,`thickness`:0.25}]}}",
     "mP# count 20 mE# count 31 mF# count 15 mC# count 58 mPf B -0.742 mC2 C2 -19.690 mCb Cb -6.962 mCc Cc -4.772 "
     "mCi Ci 18.434 mEb Eb 2.659 mEf Ef 0.250 mEi Ei 23.333 mFb Fb 2.607 mFi Fi 10.064 mFv Fv 8.098 mPf G -1.829 mPb"
     " Pb 1.734 mPc Pc 10.773 mPf Pf -7.334 mPi Pi -1.736 mPq Pq 1.553 mPv Pv 0.434 mC2 UVMap -8.651 mCv normals "
     "-17.419 mFb shade_smooth 2.607 mEb sharp_edge -0.952"},
    {"solidify", "Plain",
     NULL,
     "mP# count 20 mE# count 31 mF# count 15 mC# count 58 mCq Cq -10.095 mEc Ec -9.675 mEm Em 23.761 mEq Eq -4.037 "
     "mPm Pm 0.978 mCb a -4.121 mCb b 2.398 mCb c 5.668 mEf crease_edge -2.037 mPf crease_vert 3.303 mFi "
     "material_index -9.270 mCv normals -17.419 mFb shade_smooth 2.607"},
    {"solidify", "Custom",
     NULL,
     "mP# count 20 mE# count 31 mF# count 15 mC# count 58 mPf B -0.742 mPf G -1.829 mCv normals 1.107 mFb "
     "shade_smooth 2.607"},
    {"solidify", "Creased",
     NULL,
     "mP# count 20 mE# count 31 mF# count 15 mC# count 58 mCv normals -1.258 mFb shade_smooth 2.607 mEb sharp_edge "
     "-0.952"},
    {"rimless solidify", "Custom",
     "{`add`:`objects`,`value`:{`name`:`O`,`data`:`Custom`,`modifiers`:[{`type`:`SOLIDIFY`,`thickness`:0.25,`offset`"
     ":1,`use_rim`:false}]}}",
     "mP# count 20 mE# count 24 mF# count 8 mC# count 30 mPf B -2.205 mPf G -0.137 mCv normals 0.971 mFb "
     "shade_smooth 0.399"},
    {"mirroring array", "Custom",
     "{`add`:`objects`,`value`:{`name`:`O`,`data`:`Custom`,`modifiers`:[{`type`:`ARRAY`,`use_object_offset`:true,`of"
     "fset_object`:`A`}]}}",
     "mP# count 20 mE# count 24 mF# count 8 mC# count 30 mPf B 0.396 mPf G -0.247 mCv normals -5.052 mFb "
     "shade_smooth 3.232"},
    {"flipped solidify", "Rich",
     "{`add`:`objects`,`value`:{`name`:`O`,`data`:`Rich`,`modifiers`:[{`type`:`SOLIDIFY`,`thickness`:0.25,`offset`:0"
     ".5,`use_flip_normals`:true}]}}",
     "mP# count 20 mE# count 31 mF# count 15 mC# count 58 mPf B -1.942 mC2 C2 -12.488 mCb Cb -2.681 mCc Cc -12.815 "
     "mCi Ci 44.891 mEb Eb 2.134 mEf Ef -1.658 mEi Ei 28.349 mFb Fb 0.332 mFi Fi 32.034 mFv Fv 4.000 mPf G -0.614 "
     "mPb Pb 2.915 mPc Pc 8.850 mPf Pf -7.518 mPi Pi -6.719 mPq Pq 1.790 mPv Pv 1.766 mC2 UVMap -10.958 mCv normals "
     "18.860 mFb shade_smooth 0.332 mEb sharp_edge -1.664"},
    {"flipped solidify", "Custom",
     NULL,
     "mP# count 20 mE# count 31 mF# count 15 mC# count 58 mPf B -1.942 mPf G -0.614 mCv normals 21.885 mFb "
     "shade_smooth 0.332"},
    {"negative solidify", "Custom",
     "{`add`:`objects`,`value`:{`name`:`O`,`data`:`Custom`,`modifiers`:[{`type`:`SOLIDIFY`,`thickness`:-0.25}]}}",
     "mP# count 20 mE# count 31 mF# count 15 mC# count 58 mPf B -2.205 mPf G -0.137 mCv normals -0.932 mFb "
     "shade_smooth -0.426"},
    {"triangulate", "Rich",
     "{`add`:`objects`,`value`:{`name`:`O`,`data`:`Rich`,`modifiers`:[{`type`:`TRIANGULATE`}]}}",
     "mP# count 10 mE# count 15 mF# count 7 mC# count 21 mPf B -0.871 mC2 C2 -7.908 mCb Cb -1.083 mCc Cc -12.480 mCi"
     " Ci 10.233 mEb Eb 1.261 mEf Ef -0.623 mEi Ei 14.908 mFb Fb 1.042 mFi Fi 9.850 mFv Fv 1.619 mPf G -0.576 mPb Pb"
     " 1.345 mPc Pc 5.038 mPf Pf -4.243 mPi Pi -2.801 mPq Pq 0.949 mPv Pv 0.604 mC2 UVMap -8.029 mCv normals -6.090 "
     "mFb shade_smooth 1.042 mEb sharp_edge -0.796"},
    {"triangulate", "Custom",
     NULL,
     "mP# count 10 mE# count 15 mF# count 7 mC# count 21 mPf B -0.871 mPf G -0.576 mCv normals -5.598 mFb "
     "shade_smooth 1.042"},
    {"fixed triangulate", "Custom",
     "{`add`:`objects`,`value`:{`name`:`O`,`data`:`Custom`,`modifiers`:[{`type`:`TRIANGULATE`,`quad_method`:`FIXED`}"
     "]}}",
     "mP# count 10 mE# count 15 mF# count 7 mC# count 21 mPf B -0.871 mPf G -0.576 mCv normals 3.512 mFb "
     "shade_smooth 1.524"},
    {"alternate triangulate", "Custom",
     "{`add`:`objects`,`value`:{`name`:`O`,`data`:`Custom`,`modifiers`:[{`type`:`TRIANGULATE`,`quad_method`:`FIXED_A"
     "LTERNATE`}]}}",
     "mP# count 10 mE# count 15 mF# count 7 mC# count 21 mPf B -0.871 mPf G -0.576 mCv normals -4.093 mFb "
     "shade_smooth 1.464"},
    {"keeping triangulate", "Custom",
     "{`add`:`objects`,`value`:{`name`:`O`,`data`:`Custom`,`modifiers`:[{`type`:`TRIANGULATE`,`keep_custom_normals`:"
     "true}]}}",
     "mP# count 10 mE# count 15 mF# count 7 mC# count 21 mPf B -0.871 mPf G -0.576 mCv normals -2.216 mFb "
     "shade_smooth 1.042"},
    {"weld", "Rich",
     "{`add`:`objects`,`value`:{`name`:`O`,`data`:`Rich`,`modifiers`:[{`type`:`WELD`,`merge_threshold`:1.02}]}}",
     "mP# count 9 mE# count 10 mF# count 3 mC# count 12 mPf B -1.125 mC2 C2 -4.890 mCb Cb -0.599 mCc Cc -7.280 mCi "
     "Ci -5.020 mEb Eb 0.572 mEf Ef -0.867 mEi Ei 11.407 mFb Fb 1.048 mFi Fi 0.485 mFv Fv -0.581 mPf G -0.180 mPb Pb"
     " 1.242 mPc Pc 3.353 mPf Pf -3.858 mPi Pi -5.864 mPq Pq -0.285 mPv Pv 1.562 mC2 UVMap -7.859 mCv normals -3.482"
     " mFb shade_smooth 1.048 mEb sharp_edge -0.796"},
    {"weld", "Plain",
     NULL,
     "mP# count 9 mE# count 10 mF# count 3 mC# count 12 mCq Cq -1.859 mEc Ec -5.847 mEm Em 8.042 mEq Eq -0.950 mPm "
     "Pm 0.226 mCb a 0.229 mCb b 0.660 mCb c 0.024 mEf crease_edge -0.492 mPf crease_vert 0.630 mFi material_index "
     "-1.805 mCv normals -3.437 mFb shade_smooth 1.048"},
    {"weld", "Custom",
     NULL,
     "mP# count 9 mE# count 10 mF# count 3 mC# count 12 mPf B -1.125 mPf G -0.180 mCv normals -1.648 mFb "
     "shade_smooth 1.048"},
    {"wave", "Rich",
     "{`add`:`objects`,`value`:{`name`:`O`,`data`:`Rich`,`modifiers`:[{`type`:`WAVE`,`time_offset`:-5}]}}",
     "mP# count 10 mE# count 12 mF# count 4 mC# count 15 mPf B -1.416 mC2 C2 -4.225 mCb Cb 0.710 mCc Cc -7.521 mCi "
     "Ci 21.228 mEb Eb 0.246 mEf Ef -1.478 mEi Ei 15.064 mFb Fb -0.543 mFi Fi 12.482 mFv Fv -1.110 mPf G -0.363 mPb "
     "Pb 1.501 mPc Pc 2.977 mPf Pf -3.214 mPi Pi -15.316 mPq Pq 1.675 mPv Pv 1.261 mC2 UVMap -5.190 mCv normals "
     "-1.299 mFb shade_smooth -0.543 mEb sharp_edge -0.925"},
    {"wave", "Custom",
     NULL,
     "mP# count 10 mE# count 12 mF# count 4 mC# count 15 mPf B -1.416 mPf G -0.363 mCv normals -0.532 mFb "
     "shade_smooth -0.543"},
    {"twist", "Plain",
     "{`add`:`objects`,`value`:{`name`:`O`,`data`:`Plain`,`modifiers`:[{`type`:`SIMPLE_DEFORM`,`angle`:1.5}]}}",
     "mP# count 10 mE# count 12 mF# count 4 mC# count 15 mCq Cq -4.345 mEc Ec -1.262 mEm Em -1.716 mEq Eq -3.475 mPm"
     " Pm -14.376 mCb a 0.166 mCb b 0.663 mCb c 1.390 mEf crease_edge 0.745 mPf crease_vert 1.450 mFi material_index"
     " 2.767 mCv normals -2.079 mFb shade_smooth -0.111"},
    {"twist", "Custom",
     NULL,
     "mP# count 10 mE# count 12 mF# count 4 mC# count 15 mPf B 1.196 mPf G -1.000 mCv normals 2.518 mFb shade_smooth"
     " -0.111"},
    {"twist", "Creased",
     NULL,
     "mP# count 10 mE# count 12 mF# count 4 mC# count 15 mCv normals 2.133 mFb shade_smooth -0.111 mEb sharp_edge "
     "-0.906"},
    {"twist", "Spiral",
     NULL,
     "mP# count 6 mE# count 9 mF# count 4 mC# count 12 mCv normals 5.182 mFb shade_smooth 0.391"},
    {"twist", "Bowtie",
     NULL,
     "mP# count 7 mE# count 6 mF# count 2 mC# count 6 mCv normals 0.862 mFb shade_smooth 0.781"},
    {"displace", "Custom",
     "{`add`:`objects`,`value`:{`name`:`O`,`data`:`Custom`,`modifiers`:[{`type`:`DISPLACE`,`strength`:0.5}]}}",
     "mP# count 10 mE# count 12 mF# count 4 mC# count 15 mPf B -1.334 mPf G 0.439 mCv normals -0.766 mFb "
     "shade_smooth -0.463"},
    {"cast", "Custom",
     "{`add`:`objects`,`value`:{`name`:`O`,`data`:`Custom`,`modifiers`:[{`type`:`CAST`}]}}",
     "mP# count 10 mE# count 12 mF# count 4 mC# count 15 mPf B -1.033 mPf G -0.735 mCv normals -1.595 mFb "
     "shade_smooth 0.673"},
    {"cast", "Creased",
     NULL,
     "mP# count 10 mE# count 12 mF# count 4 mC# count 15 mCv normals -1.726 mFb shade_smooth 0.673 mEb sharp_edge "
     "-0.863"},
    {"hook", "Custom",
     "{`add`:`objects`,`value`:{`name`:`O`,`data`:`Custom`,`modifiers`:[{`type`:`HOOK`,`object`:`Plain`,`vertex_grou"
     "p`:`G`,`strength`:0.25}]}}",
     "mP# count 10 mE# count 12 mF# count 4 mC# count 15 mPf B -1.273 mPf G 0.587 mCv normals -5.351 mFb "
     "shade_smooth -0.554"},
    {"smooth", "Custom",
     "{`add`:`objects`,`value`:{`name`:`O`,`data`:`Custom`,`modifiers`:[{`type`:`SMOOTH`}]}}",
     "mP# count 10 mE# count 12 mF# count 4 mC# count 15 mPf B -0.622 mPf G 0.389 mCv normals -2.266 mFb "
     "shade_smooth 0.999"},
    {"shrinkwrap", "Custom",
     "{`add`:`objects`,`value`:{`name`:`O`,`data`:`Custom`,`modifiers`:[{`type`:`SHRINKWRAP`,`target`:`Plain`,`verte"
     "x_group`:`B`}]}}",
     "mP# count 10 mE# count 12 mF# count 4 mC# count 15 mPf B 1.054 mPf G -0.068 mCv normals 2.638 mFb shade_smooth"
     " -0.989"},
    {"armature", "Rich",
     "{`add`:`objects`,`value`:{`name`:`O`,`data`:`Rich`,`modifiers`:[{`type`:`ARMATURE`,`object`:`Rig`}]}}",
     "mP# count 10 mE# count 12 mF# count 4 mC# count 15 mPf B -0.060 mC2 C2 0.628 mCb Cb -1.926 mCc Cc -3.311 mCi "
     "Ci 7.788 mEb Eb 1.902 mEf Ef 3.363 mEi Ei 1.471 mFb Fb 1.872 mFi Fi -13.386 mFv Fv 1.245 mPf G 0.435 mPb Pb "
     "2.627 mPc Pc 8.695 mPf Pf 0.573 mPi Pi 20.512 mPq Pq 1.544 mPv Pv 4.992 mC2 UVMap 1.963 mCv normals -0.555 mFb"
     " shade_smooth 1.872 mEb sharp_edge 0.653"},
    {"armature", "Custom",
     NULL,
     "mP# count 10 mE# count 12 mF# count 4 mC# count 15 mPf B -0.060 mPf G 0.435 mCv normals -0.027 mFb "
     "shade_smooth 1.872"},
    {"stack", "Custom",
     "{`add`:`objects`,`value`:{`name`:`O`,`data`:`Custom`,`modifiers`:[{`type`:`ARMATURE`,`object`:`Rig`},{`type`:`"
     "ARRAY`,`relative_offset_displace`:[0,0,2]},{`type`:`SOLIDIFY`,`thickness`:0.25},{`type`:`CAST`}]}}",
     "mP# count 40 mE# count 62 mF# count 30 mC# count 116 mPf B 1.565 mPf G -0.205 mCv normals -1.297 mFb "
     "shade_smooth 1.117"},
    {"shape key", "Custom",
     "{`add`:`meshes['Custom'].shape_keys.key_blocks`,`value`:{`name`:`K`,`value`:0.75,`positions`:[[0,0.0,0.0],[0,1"
     ".0,0.25],[1,2.0,-0.875],[2,2.0,-0.75],[2,1.0,0.0],[1,-0.25,0.375],[1.125,0.81640625,0.21875],[1.875,-0.1210937"
     "5,0.9375],[0.5,2.5625,-0.125],[1.5,2.8125,-0.6875]]}},{`add`:`objects`,`value`:{`name`:`O`,`data`:`Custom`}}",
     "mP# count 10 mE# count 12 mF# count 4 mC# count 15 mPf B -0.182 mPf G -0.469 mCv normals -8.390 mFb "
     "shade_smooth 1.316"},
    {"transform", "Rich",
     "{`add`:`node_groups`,`value`:{`name`:`T`,`type`:`GeometryNodeTree`,`inputs`:[{`name`:`Geometry`,`type`:`NodeSo"
     "cketGeometry`}],`outputs`:[{`name`:`Geometry`,`type`:`NodeSocketGeometry`}],`nodes`:[{`name`:`N0`,`type`:`Node"
     "GroupOutput`},{`name`:`N1`,`type`:`GeometryNodeTransform`,`inputs`:{`Rotation`:[0.5,1,2],`Translation`:[1,0,0]"
     ",`Scale`:[1,2,0.5]}},{`name`:`N2`,`type`:`NodeGroupInput`}],`links`:[{`from_node`:`N2`,`from_socket`:`Geometry"
     "`,`to_node`:`N1`,`to_socket`:`Geometry`},{`from_node`:`N1`,`from_socket`:`Geometry`,`to_node`:`N0`,`to_socket`"
     ":`Geometry`}]}},{`add`:`objects`,`value`:{`name`:`O`,`data`:`Rich`,`modifiers`:[{`type`:`NODES`,`node_group`:`"
     "T`}]}}",
     "mP# count 10 mE# count 12 mF# count 4 mC# count 15 mPf B -1.531 mC2 C2 -4.815 mCb Cb -3.526 mCc Cc 2.397 mCi "
     "Ci 3.967 mEb Eb -3.543 mEf Ef -5.822 mEi Ei 32.581 mFb Fb -1.458 mFi Fi -0.575 mFv Fv 1.424 mPf G -0.180 mPb "
     "Pb -1.432 mPc Pc -4.198 mPf Pf -4.350 mPi Pi 22.363 mPq Pq 4.750 mPv Pv 1.149 mC2 UVMap -4.101 mCv normals "
     "2.500 mFb shade_smooth -1.458 mEb sharp_edge -0.773"},
    {"transform", "Custom",
     NULL,
     "mP# count 10 mE# count 12 mF# count 4 mC# count 15 mPf B -1.531 mPf G -0.180 mCv normals 1.582 mFb "
     "shade_smooth -1.458"},
    {"transform", "Cloud",
     NULL,
     "pP# count 5 pPi Kf 8.174 pPb Pb -0.604 pPc Pc -0.954 pPf Pf -2.137 pPm Pm -11.876"},
    {"transform", "Hair",
     NULL,
     "cP# count 7 cK# count 3 cKb Kb -0.991 cKf Kf -1.141 cK2 Pf 0.512 cPi Pi -6.384 cPv Pv 2.687"},
    {"mirroring transform", "Custom",
     "{`add`:`node_groups`,`value`:{`name`:`T`,`type`:`GeometryNodeTree`,`inputs`:[{`name`:`Geometry`,`type`:`NodeSo"
     "cketGeometry`}],`outputs`:[{`name`:`Geometry`,`type`:`NodeSocketGeometry`}],`nodes`:[{`name`:`N0`,`type`:`Node"
     "GroupOutput`},{`name`:`N1`,`type`:`GeometryNodeTransform`,`inputs`:{`Rotation`:[0.5,1,2],`Translation`:[1,0,0]"
     ",`Scale`:[-1,1,1]}},{`name`:`N2`,`type`:`NodeGroupInput`}],`links`:[{`from_node`:`N2`,`from_socket`:`Geometry`"
     ",`to_node`:`N1`,`to_socket`:`Geometry`},{`from_node`:`N1`,`from_socket`:`Geometry`,`to_node`:`N0`,`to_socket`:"
     "`Geometry`}]}},{`add`:`objects`,`value`:{`name`:`O`,`data`:`Custom`,`modifiers`:[{`type`:`NODES`,`node_group`:"
     "`T`}]}}",
     "mP# count 10 mE# count 12 mF# count 4 mC# count 15 mPf B -0.587 mPf G -0.608 mCv normals 5.621 mFb "
     "shade_smooth -0.380"},
    {"set position", "Rich",
     "{`add`:`node_groups`,`value`:{`name`:`T`,`type`:`GeometryNodeTree`,`inputs`:[{`name`:`Geometry`,`type`:`NodeSo"
     "cketGeometry`}],`outputs`:[{`name`:`Geometry`,`type`:`NodeSocketGeometry`}],`nodes`:[{`name`:`N0`,`type`:`Node"
     "GroupOutput`},{`name`:`N1`,`type`:`GeometryNodeSetPosition`},{`name`:`N2`,`type`:`NodeGroupInput`},{`name`:`N3"
     "`,`type`:`GeometryNodeInputIndex`}],`links`:[{`from_node`:`N2`,`from_socket`:`Geometry`,`to_node`:`N1`,`to_soc"
     "ket`:`Geometry`},{`from_node`:`N3`,`from_socket`:`Index`,`to_node`:`N1`,`to_socket`:`Offset`},{`from_node`:`N1"
     "`,`from_socket`:`Geometry`,`to_node`:`N0`,`to_socket`:`Geometry`}]}},{`add`:`objects`,`value`:{`name`:`O`,`dat"
     "a`:`Rich`,`modifiers`:[{`type`:`NODES`,`node_group`:`T`}]}}",
     "mP# count 10 mE# count 12 mF# count 4 mC# count 15 mPf B 0.373 mC2 C2 -5.280 mCb Cb -1.064 mCc Cc -4.828 mCi "
     "Ci 20.146 mEb Eb 1.863 mEf Ef 0.040 mEi Ei 10.123 mFb Fb -0.510 mFi Fi 2.891 mFv Fv -3.382 mPf G -0.348 mPb Pb"
     " -1.621 mPc Pc -2.136 mPf Pf -3.435 mPi Pi 17.517 mPq Pq 1.579 mPv Pv -2.755 mC2 UVMap -7.714 mCv normals "
     "1.274 mFb shade_smooth -0.510 mEb sharp_edge 0.210"},
    {"set position", "Custom",
     NULL,
     "mP# count 10 mE# count 12 mF# count 4 mC# count 15 mPf B 0.373 mPf G -0.348 mCv normals 0.532 mFb shade_smooth"
     " -0.510"},
    {"set position", "Cloud",
     NULL,
     "pP# count 5 pPi Kf 10.048 pPb Pb -0.999 pPc Pc 0.515 pPf Pf -1.827 pPm Pm -3.719"},
    {"set position", "Hair",
     NULL,
     "cP# count 7 cK# count 3 cKb Kb -0.941 cKf Kf -1.187 cK2 Pf -0.538 cPi Pi -13.703 cPv Pv -2.840"},
    {"join", "Plain",
     "{`add`:`node_groups`,`value`:{`name`:`T`,`type`:`GeometryNodeTree`,`inputs`:[{`name`:`Geometry`,`type`:`NodeSo"
     "cketGeometry`}],`outputs`:[{`name`:`Geometry`,`type`:`NodeSocketGeometry`}],`nodes`:[{`name`:`N0`,`type`:`Node"
     "GroupOutput`},{`name`:`N1`,`type`:`GeometryNodeJoinGeometry`},{`name`:`N2`,`type`:`NodeGroupInput`},{`name`:`N"
     "3`,`type`:`GeometryNodeObjectInfo`,`transform_space`:`RELATIVE`,`inputs`:{`Object`:`Rich`,`As Instance`:false}"
     "},{`name`:`N4`,`type`:`GeometryNodeObjectInfo`,`transform_space`:`RELATIVE`,`inputs`:{`Object`:`Cloud`,`As Ins"
     "tance`:false}},{`name`:`N5`,`type`:`GeometryNodeObjectInfo`,`transform_space`:`RELATIVE`,`inputs`:{`Object`:`H"
     "air`,`As Instance`:false}}],`links`:[{`from_node`:`N2`,`from_socket`:`Geometry`,`to_node`:`N1`,`to_socket`:`Ge"
     "ometry`},{`from_node`:`N3`,`from_socket`:`Geometry`,`to_node`:`N1`,`to_socket`:`Geometry`},{`from_node`:`N4`,`"
     "from_socket`:`Geometry`,`to_node`:`N1`,`to_socket`:`Geometry`},{`from_node`:`N5`,`from_socket`:`Geometry`,`to_"
     "node`:`N1`,`to_socket`:`Geometry`},{`from_node`:`N1`,`from_socket`:`Geometry`,`to_node`:`N0`,`to_socket`:`Geom"
     "etry`}]}},{`add`:`objects`,`value`:{`name`:`O`,`data`:`Plain`,`modifiers`:[{`type`:`NODES`,`node_group`:`T`}]}"
     "}",
     "mP# count 20 mE# count 24 mF# count 8 mC# count 30 mPf B -0.045 mC2 C2 -1.364 mCb Cb 1.230 mCc Cc 1.834 mCi Ci"
     " 22.960 mCq Cq -2.122 mEb Eb 1.024 mEc Ec -7.049 mEf Ef 2.631 mEi Ei 8.767 mEm Em 9.024 mEq Eq -1.168 mFb Fb "
     "-0.254 mFi Fi 2.715 mFv Fv 5.615 mPf G -0.605 mPb Pb 2.770 mPc Pc 2.642 mPf Pf -2.063 mPi Pi -5.931 mPm Pm "
     "3.690 mPq Pq -0.166 mPv Pv 1.396 mC2 UVMap 0.003 mCb a 0.910 mCb b 0.717 mCb c 1.062 mEf crease_edge -1.275 "
     "mPf crease_vert 1.015 mCv normals -3.079 mFb shade_smooth 0.608 mEb sharp_edge 0.771 cP# count 7 cK# count 3 "
     "cKb Kb -0.702 cKf Kf 0.471 cK2 Pf 2.704 cPi Pi 0.189 cPv Pv 3.898 pP# count 5 pPi Kf -5.517 pPb Pb -0.569 pPc "
     "Pc -1.830 pPf Pf 0.636 pPm Pm 9.752"},
    {"join", "Custom",
     NULL,
     "mP# count 20 mE# count 24 mF# count 8 mC# count 30 mPf B -0.916 mC2 C2 -1.364 mCb Cb 1.230 mCc Cc 1.834 mCi Ci"
     " 22.960 mEb Eb 1.024 mEf Ef 2.631 mEi Ei 8.767 mFb Fb -0.254 mFi Fi 2.715 mFv Fv 5.615 mPf G -1.180 mPb Pb "
     "2.770 mPc Pc 2.642 mPf Pf -2.063 mPi Pi -5.931 mPq Pq -0.166 mPv Pv 1.396 mC2 UVMap 0.003 mCv normals -0.577 "
     "mFb shade_smooth 0.608 mEb sharp_edge 0.771 cP# count 7 cK# count 3 cKb Kb -0.702 cKf Kf 0.471 cK2 Pf 2.704 "
     "cPi Pi 0.189 cPv Pv 3.898 pP# count 5 pPi Kf -5.517 pPb Pb -0.569 pPc Pc -1.830 pPf Pf 0.636 pPm Pm 9.752"},
    {"join", "Cloud",
     NULL,
     "mP# count 10 mE# count 12 mF# count 4 mC# count 15 mPf B -0.045 mC2 C2 -1.364 mCb Cb 1.230 mCc Cc 1.834 mCi Ci"
     " 22.960 mEb Eb 1.024 mEf Ef 2.631 mEi Ei 8.767 mFb Fb -0.254 mFi Fi 2.715 mFv Fv 5.615 mPf G -0.605 mPb Pb "
     "2.770 mPc Pc 2.642 mPf Pf -2.063 mPi Pi -5.931 mPq Pq -0.326 mPv Pv 1.396 mC2 UVMap 0.003 mCv normals 0.068 "
     "mFb shade_smooth -0.254 mEb sharp_edge 0.771 cP# count 7 cK# count 3 cKb Kb -0.702 cKf Kf 0.471 cK2 Pf 2.704 "
     "cPi Pi 0.189 cPv Pv 3.898 pP# count 10 pPi Kf 8.139 pPb Pb -1.568 pPc Pc -1.914 pPf Pf -1.073 pPm Pm 6.673"},
    {"join", "Hair",
     NULL,
     "mP# count 10 mE# count 12 mF# count 4 mC# count 15 mPf B -0.045 mC2 C2 -1.364 mCb Cb 1.230 mCc Cc 1.834 mCi Ci"
     " 22.960 mEb Eb 1.024 mEf Ef 2.631 mEi Ei 8.767 mFb Fb -0.254 mFi Fi 2.715 mFv Fv 5.615 mPf G -0.605 mPb Pb "
     "2.770 mPc Pc 2.642 mPf Pf -2.063 mPi Pi -5.931 mPq Pq -0.326 mPv Pv 1.396 mC2 UVMap 0.003 mCv normals 0.068 "
     "mFb shade_smooth -0.254 mEb sharp_edge 0.771 cP# count 14 cK# count 6 cKb Kb -0.469 cKf Kf 1.421 cK2 Pf 1.252 "
     "cPi Pi -18.931 cPv Pv 6.284 pP# count 5 pPi Kf -5.517 pPb Pb -0.569 pPc Pc -1.830 pPf Pf 0.636 pPm Pm 9.752"},
    {"join of namesakes", "A",
     "{`add`:`node_groups`,`value`:{`name`:`T`,`type`:`GeometryNodeTree`,`inputs`:[{`name`:`Geometry`,`type`:`NodeSo"
     "cketGeometry`}],`outputs`:[{`name`:`Geometry`,`type`:`NodeSocketGeometry`}],`nodes`:[{`name`:`N0`,`type`:`Node"
     "GroupOutput`},{`name`:`N1`,`type`:`GeometryNodeJoinGeometry`},{`name`:`N2`,`type`:`NodeGroupInput`},{`name`:`N"
     "3`,`type`:`GeometryNodeObjectInfo`,`transform_space`:`RELATIVE`,`inputs`:{`Object`:`B`,`As Instance`:false}}],"
     "`links`:[{`from_node`:`N2`,`from_socket`:`Geometry`,`to_node`:`N1`,`to_socket`:`Geometry`},{`from_node`:`N3`,`"
     "from_socket`:`Geometry`,`to_node`:`N1`,`to_socket`:`Geometry`},{`from_node`:`N1`,`from_socket`:`Geometry`,`to_"
     "node`:`N0`,`to_socket`:`Geometry`}]}},{`add`:`objects`,`value`:{`name`:`O`,`data`:`A`,`modifiers`:[{`type`:`NO"
     "DES`,`node_group`:`T`}]}}",
     "mP# count 20 mE# count 24 mF# count 8 mC# count 30 mPf B -0.871 mPf G -0.576 mPi a 20.653 mFq aa 0.814 mFq ab "
     "0.713 mFq ac -1.466 mFc ad -0.979 mPf b -1.112 mEf c -1.569 mCv d 22.627 mFv e 3.323 mPc f 9.897 mPb g 0.559 "
     "mPb h -1.255 mCb i 2.699 mPi j -3.983 mC2 k 3.956 mFv l 3.208 mFc m 0.383 mCb n -0.255 mCv normals 8.018 mEb o"
     " 3.849 mFq p 1.706 mPq q 1.702 mCi r 4.422 mPq s -0.396 mFb shade_smooth 2.001 mFc t 0.362 mFm u 1.776 mFm v "
     "-1.623 mFc w 4.839 mPb x -0.330 mPm y 1.802 mFm z 13.384"},
    {"delete points", "Rich",
     "{`add`:`node_groups`,`value`:{`name`:`T`,`type`:`GeometryNodeTree`,`inputs`:[{`name`:`Geometry`,`type`:`NodeSo"
     "cketGeometry`}],`outputs`:[{`name`:`Geometry`,`type`:`NodeSocketGeometry`}],`nodes`:[{`name`:`N0`,`type`:`Node"
     "GroupOutput`},{`name`:`N1`,`type`:`GeometryNodeDeleteGeometry`},{`name`:`N2`,`type`:`NodeGroupInput`},{`name`:"
     "`N3`,`type`:`FunctionNodeCompare`,`operation`:`EQUAL`,`inputs`:{`B`:1}},{`name`:`N4`,`type`:`GeometryNodeInput"
     "Index`}],`links`:[{`from_node`:`N2`,`from_socket`:`Geometry`,`to_node`:`N1`,`to_socket`:`Geometry`},{`from_nod"
     "e`:`N4`,`from_socket`:`Index`,`to_node`:`N3`,`to_socket`:`A`},{`from_node`:`N3`,`from_socket`:`Result`,`to_nod"
     "e`:`N1`,`to_socket`:`Selection`},{`from_node`:`N1`,`from_socket`:`Geometry`,`to_node`:`N0`,`to_socket`:`Geomet"
     "ry`}]}},{`add`:`objects`,`value`:{`name`:`O`,`data`:`Rich`,`modifiers`:[{`type`:`NODES`,`node_group`:`T`}]}}",
     "mP# count 9 mE# count 10 mF# count 3 mC# count 11 mPf B -0.871 mC2 C2 -1.457 mCb Cb 0.890 mCc Cc -0.420 mCi Ci"
     " 9.521 mEb Eb 1.261 mEf Ef -0.184 mEi Ei 7.215 mFb Fb 0.452 mFi Fi 7.048 mFv Fv 3.266 mPf G -0.576 mPb Pb "
     "1.345 mPc Pc 6.702 mPf Pf -4.052 mPi Pi -4.328 mPq Pq 1.949 mPv Pv 1.235 mC2 UVMap -4.001 mCv normals -1.601 "
     "mFb shade_smooth 0.452 mEb sharp_edge -0.796"},
    {"delete points", "Custom",
     NULL,
     "mP# count 9 mE# count 10 mF# count 3 mC# count 11 mPf B -0.871 mPf G -0.576 mCv normals -0.994 mFb "
     "shade_smooth 0.452"},
    {"delete points", "Cloud",
     NULL,
     "pP# count 4 pPi Kf 10.928 pPb Pb -0.999 pPc Pc -1.011 pPf Pf -1.937 pPm Pm -8.119"},
    {"delete points", "Hair",
     NULL,
     "cP# count 6 cK# count 3 cKb Kb 0.233 cKf Kf -0.522 cK2 Pf -2.114 cPi Pi -15.686 cPv Pv 2.696"},
    {"delete a lone point", "Rich",
     "{`add`:`node_groups`,`value`:{`name`:`T`,`type`:`GeometryNodeTree`,`inputs`:[{`name`:`Geometry`,`type`:`NodeSo"
     "cketGeometry`}],`outputs`:[{`name`:`Geometry`,`type`:`NodeSocketGeometry`}],`nodes`:[{`name`:`N0`,`type`:`Node"
     "GroupOutput`},{`name`:`N1`,`type`:`GeometryNodeDeleteGeometry`},{`name`:`N2`,`type`:`NodeGroupInput`},{`name`:"
     "`N3`,`type`:`FunctionNodeCompare`,`operation`:`EQUAL`,`inputs`:{`B`:6}},{`name`:`N4`,`type`:`GeometryNodeInput"
     "Index`}],`links`:[{`from_node`:`N2`,`from_socket`:`Geometry`,`to_node`:`N1`,`to_socket`:`Geometry`},{`from_nod"
     "e`:`N4`,`from_socket`:`Index`,`to_node`:`N3`,`to_socket`:`A`},{`from_node`:`N3`,`from_socket`:`Result`,`to_nod"
     "e`:`N1`,`to_socket`:`Selection`},{`from_node`:`N1`,`from_socket`:`Geometry`,`to_node`:`N0`,`to_socket`:`Geomet"
     "ry`}]}},{`add`:`objects`,`value`:{`name`:`O`,`data`:`Rich`,`modifiers`:[{`type`:`NODES`,`node_group`:`T`}]}}",
     "mP# count 9 mE# count 9 mF# count 1 mC# count 3 mPf B -0.523 mC2 C2 1.850 mCb Cb 0.545 mCc Cc 2.797 mCi Ci "
     "11.804 mEb Eb 1.734 mEf Ef 0.808 mEi Ei 14.610 mFi Fi 4.771 mFv Fv 1.802 mPf G -0.343 mPb Pb 1.345 mPc Pc "
     "6.054 mPf Pf -3.313 mPi Pi 1.382 mPq Pq 1.640 mPv Pv 1.879 mC2 UVMap 2.416 mCv normals 1.127"},
    {"delete a lone point", "Hair",
     NULL,
     "cP# count 6 cK# count 2 cKb Kb 0.233 cKf Kf 1.879 cK2 Pf 0.507 cPi Pi -17.726 cPv Pv 3.227"},
    {"delete faces", "Rich",
     "{`add`:`node_groups`,`value`:{`name`:`T`,`type`:`GeometryNodeTree`,`inputs`:[{`name`:`Geometry`,`type`:`NodeSo"
     "cketGeometry`}],`outputs`:[{`name`:`Geometry`,`type`:`NodeSocketGeometry`}],`nodes`:[{`name`:`N0`,`type`:`Node"
     "GroupOutput`},{`name`:`N1`,`type`:`GeometryNodeDeleteGeometry`,`domain`:`FACE`},{`name`:`N2`,`type`:`NodeGroup"
     "Input`},{`name`:`N3`,`type`:`FunctionNodeCompare`,`operation`:`EQUAL`,`inputs`:{`B`:0}},{`name`:`N4`,`type`:`G"
     "eometryNodeInputIndex`}],`links`:[{`from_node`:`N2`,`from_socket`:`Geometry`,`to_node`:`N1`,`to_socket`:`Geome"
     "try`},{`from_node`:`N4`,`from_socket`:`Index`,`to_node`:`N3`,`to_socket`:`A`},{`from_node`:`N3`,`from_socket`:"
     "`Result`,`to_node`:`N1`,`to_socket`:`Selection`},{`from_node`:`N1`,`from_socket`:`Geometry`,`to_node`:`N0`,`to"
     "_socket`:`Geometry`}]}},{`add`:`objects`,`value`:{`name`:`O`,`data`:`Rich`,`modifiers`:[{`type`:`NODES`,`node_"
     "group`:`T`}]}}",
     "mP# count 7 mE# count 9 mF# count 3 mC# count 11 mPf B -0.871 mC2 C2 -1.457 mCb Cb 0.890 mCc Cc -0.420 mCi Ci "
     "9.521 mEb Eb 1.261 mEf Ef -0.184 mEi Ei 2.640 mFb Fb 0.452 mFi Fi 7.048 mFv Fv 3.266 mPf G -0.576 mPb Pb 0.276"
     " mPc Pc 3.218 mPf Pf -4.503 mPi Pi -1.276 mPq Pq 2.980 mPv Pv -0.017 mC2 UVMap -4.001 mCv normals -1.601 mFb "
     "shade_smooth 0.452 mEb sharp_edge -0.796"},
    {"delete faces", "Custom",
     NULL,
     "mP# count 7 mE# count 9 mF# count 3 mC# count 11 mPf B -0.871 mPf G -0.576 mCv normals -0.994 mFb shade_smooth"
     " 0.452"},
    {"delete only faces", "Rich",
     "{`add`:`node_groups`,`value`:{`name`:`T`,`type`:`GeometryNodeTree`,`inputs`:[{`name`:`Geometry`,`type`:`NodeSo"
     "cketGeometry`}],`outputs`:[{`name`:`Geometry`,`type`:`NodeSocketGeometry`}],`nodes`:[{`name`:`N0`,`type`:`Node"
     "GroupOutput`},{`name`:`N1`,`type`:`GeometryNodeDeleteGeometry`,`domain`:`FACE`,`mode`:`ONLY_FACE`},{`name`:`N2"
     "`,`type`:`NodeGroupInput`},{`name`:`N3`,`type`:`FunctionNodeCompare`,`operation`:`EQUAL`,`inputs`:{`B`:0}},{`n"
     "ame`:`N4`,`type`:`GeometryNodeInputIndex`}],`links`:[{`from_node`:`N2`,`from_socket`:`Geometry`,`to_node`:`N1`"
     ",`to_socket`:`Geometry`},{`from_node`:`N4`,`from_socket`:`Index`,`to_node`:`N3`,`to_socket`:`A`},{`from_node`:"
     "`N3`,`from_socket`:`Result`,`to_node`:`N1`,`to_socket`:`Selection`},{`from_node`:`N1`,`from_socket`:`Geometry`"
     ",`to_node`:`N0`,`to_socket`:`Geometry`}]}},{`add`:`objects`,`value`:{`name`:`O`,`data`:`Rich`,`modifiers`:[{`t"
     "ype`:`NODES`,`node_group`:`T`}]}}",
     "mP# count 10 mE# count 12 mF# count 3 mC# count 11 mPf B -0.871 mC2 C2 -1.457 mCb Cb 0.890 mCc Cc -0.420 mCi "
     "Ci 9.521 mEb Eb 1.261 mEf Ef -0.623 mEi Ei 14.908 mFb Fb 0.452 mFi Fi 7.048 mFv Fv 3.266 mPf G -0.576 mPb Pb "
     "1.345 mPc Pc 5.038 mPf Pf -4.243 mPi Pi -2.801 mPq Pq 0.949 mPv Pv 0.604 mC2 UVMap -4.001 mCv normals -1.601 "
     "mFb shade_smooth 0.452 mEb sharp_edge -0.796"},
    {"instance", "Rich",
     "{`add`:`node_groups`,`value`:{`name`:`T`,`type`:`GeometryNodeTree`,`inputs`:[{`name`:`Geometry`,`type`:`NodeSo"
     "cketGeometry`}],`outputs`:[{`name`:`Geometry`,`type`:`NodeSocketGeometry`}],`nodes`:[{`name`:`N0`,`type`:`Node"
     "GroupOutput`},{`name`:`N1`,`type`:`GeometryNodeInstanceOnPoints`,`inputs`:{`Rotation`:[0.5,0.25,0],`Scale`:[0."
     "25,0.5,0.375]}},{`name`:`N2`,`type`:`NodeGroupInput`},{`name`:`N3`,`type`:`GeometryNodeMeshCube`}],`links`:[{`"
     "from_node`:`N2`,`from_socket`:`Geometry`,`to_node`:`N1`,`to_socket`:`Points`},{`from_node`:`N3`,`from_socket`:"
     "`Mesh`,`to_node`:`N1`,`to_socket`:`Instance`},{`from_node`:`N1`,`from_socket`:`Instances`,`to_node`:`N0`,`to_s"
     "ocket`:`Geometry`}]}},{`add`:`objects`,`value`:{`name`:`O`,`data`:`Rich`,`modifiers`:[{`type`:`NODES`,`node_gr"
     "oup`:`T`}]}}",
     "iI# count 10 iIf B -0.871 iI2 C2 -3.734 iIb Cb -0.467 iIc Cc -1.866 iIi Ci 8.047 iIb Eb -0.291 iIf Ef -0.859 "
     "iIi Ei 2.431 iIb Fb -0.784 iIi Fi 11.145 iIv Fv 1.527 iIf G -0.576 iIb Pb 1.345 iIc Pc 5.038 iIf Pf -4.243 iIi"
     " Pi -2.801 iIq Pq 0.949 iIv Pv 0.604 iI2 UVMap -2.380"},
    {"instance", "Plain",
     NULL,
     "iI# count 10 iIq Cq -2.245 iIc Ec -0.528 iIm Em 2.237 iIq Eq -0.485 iIm Pm 3.690 iIb a -0.079 iIb b 1.039 iIb "
     "c -0.064 iIf crease_edge -0.372 iIf crease_vert 1.015"},
    {"instance", "Custom",
     NULL,
     "iI# count 10 iIf B -0.871 iIf G -0.576"},
    {"instance", "Cloud",
     NULL,
     "iI# count 5 iIi Kf 13.656 iIb Pb -0.999 iIc Pc -0.083 iIf Pf -1.709 iIm Pm -3.079"},
    {"instance", "Hair",
     NULL,
     "iI# count 7 iIb Kb -0.701 iIf Kf -1.584 iI2 Pf -1.980 iIi Pi -19.121 iIv Pv 2.386"},
    {"realize", "Rich",
     "{`add`:`node_groups`,`value`:{`name`:`T`,`type`:`GeometryNodeTree`,`inputs`:[{`name`:`Geometry`,`type`:`NodeSo"
     "cketGeometry`}],`outputs`:[{`name`:`Geometry`,`type`:`NodeSocketGeometry`}],`nodes`:[{`name`:`N0`,`type`:`Node"
     "GroupOutput`},{`name`:`N1`,`type`:`GeometryNodeRealizeInstances`},{`name`:`N2`,`type`:`GeometryNodeInstanceOnP"
     "oints`,`inputs`:{`Rotation`:[0.5,0.25,0],`Scale`:[0.25,0.5,0.375]}},{`name`:`N3`,`type`:`NodeGroupInput`},{`na"
     "me`:`N4`,`type`:`GeometryNodeObjectInfo`,`transform_space`:`RELATIVE`,`inputs`:{`Object`:`Creased`,`As Instanc"
     "e`:true}}],`links`:[{`from_node`:`N3`,`from_socket`:`Geometry`,`to_node`:`N2`,`to_socket`:`Points`},{`from_nod"
     "e`:`N4`,`from_socket`:`Geometry`,`to_node`:`N2`,`to_socket`:`Instance`},{`from_node`:`N2`,`from_socket`:`Insta"
     "nces`,`to_node`:`N1`,`to_socket`:`Geometry`},{`from_node`:`N1`,`from_socket`:`Geometry`,`to_node`:`N0`,`to_soc"
     "ket`:`Geometry`}]}},{`add`:`objects`,`value`:{`name`:`O`,`data`:`Rich`,`modifiers`:[{`type`:`NODES`,`node_grou"
     "p`:`T`}]}}",
     "mP# count 100 mE# count 120 mF# count 40 mC# count 150 mPf B -0.083 mP2 C2 -13.509 mPb Cb -3.466 mPc Cc -2.594"
     " mPi Ci 6.894 mPb Eb -1.146 mPf Ef -2.094 mPi Ei 16.667 mPb Fb -0.807 mPi Fi 2.384 mPv Fv 3.298 mPf G -2.988 "
     "mPb Pb 0.529 mPc Pc 13.372 mPf Pf -8.647 mPi Pi 1.968 mPq Pq 1.953 mPv Pv -0.927 mP2 UVMap -4.937 mCv normals "
     "2.493 mFb shade_smooth 0.771 mEb sharp_edge 0.036"},
    {"realize", "Cloud",
     NULL,
     "mP# count 50 mE# count 60 mF# count 20 mC# count 75 mPi Kf 20.918 mPb Pb -1.947 mPc Pc -1.504 mPf Pf -3.315 "
     "mPm Pm -16.994 mCv normals 2.092 mFb shade_smooth 1.183 mEb sharp_edge 0.592"},
    {"realize", "Hair",
     NULL,
     "mP# count 70 mE# count 84 mF# count 28 mC# count 105 mPb Kb -1.822 mPf Kf -1.466 mP2 Pf -3.526 mPi Pi -52.859 "
     "mPv Pv -0.678 mCv normals -5.493 mFb shade_smooth -1.182 mEb sharp_edge 0.462"},
    {"realize namesakes", "Cloud",
     "{`add`:`node_groups`,`value`:{`name`:`T`,`type`:`GeometryNodeTree`,`inputs`:[{`name`:`Geometry`,`type`:`NodeSo"
     "cketGeometry`}],`outputs`:[{`name`:`Geometry`,`type`:`NodeSocketGeometry`}],`nodes`:[{`name`:`N0`,`type`:`Node"
     "GroupOutput`},{`name`:`N1`,`type`:`GeometryNodeRealizeInstances`},{`name`:`N2`,`type`:`GeometryNodeInstanceOnP"
     "oints`,`inputs`:{`Rotation`:[0.5,0.25,0],`Scale`:[0.25,0.5,0.375]}},{`name`:`N3`,`type`:`NodeGroupInput`},{`na"
     "me`:`N4`,`type`:`GeometryNodeJoinGeometry`},{`name`:`N5`,`type`:`GeometryNodeObjectInfo`,`transform_space`:`RE"
     "LATIVE`,`inputs`:{`Object`:`Hair`,`As Instance`:false}},{`name`:`N6`,`type`:`GeometryNodeObjectInfo`,`transfor"
     "m_space`:`RELATIVE`,`inputs`:{`Object`:`Rich`,`As Instance`:false}}],`links`:[{`from_node`:`N3`,`from_socket`:"
     "`Geometry`,`to_node`:`N2`,`to_socket`:`Points`},{`from_node`:`N5`,`from_socket`:`Geometry`,`to_node`:`N4`,`to_"
     "socket`:`Geometry`},{`from_node`:`N6`,`from_socket`:`Geometry`,`to_node`:`N4`,`to_socket`:`Geometry`},{`from_n"
     "ode`:`N4`,`from_socket`:`Geometry`,`to_node`:`N2`,`to_socket`:`Instance`},{`from_node`:`N2`,`from_socket`:`Ins"
     "tances`,`to_node`:`N1`,`to_socket`:`Geometry`},{`from_node`:`N1`,`from_socket`:`Geometry`,`to_node`:`N0`,`to_s"
     "ocket`:`Geometry`}]}},{`add`:`objects`,`value`:{`name`:`O`,`data`:`Cloud`,`modifiers`:[{`type`:`NODES`,`node_g"
     "roup`:`T`}]}}",
     "mP# count 50 mE# count 60 mF# count 20 mC# count 75 mPf B -0.402 mC2 C2 1.658 mCb Cb -0.226 mCc Cc -1.143 mCi "
     "Ci -16.346 mEb Eb -0.541 mEf Ef 1.103 mEi Ei -0.102 mFb Fb 0.226 mFi Fi -3.473 mFv Fv -1.279 mPf G -0.052 mPi "
     "Kf 2.807 mPb Pb -2.415 mPc Pc -4.669 mPf Pf 0.712 mPi Pi 6.426 mPm Pm -12.362 mPq Pq -0.406 mPv Pv -0.518 mC2 "
     "UVMap 0.248 mCv normals -0.390 mFb shade_smooth 0.226 mEb sharp_edge 0.729 cP# count 35 cK# count 15 cKb Kb "
     "-0.203 cKf Kf -1.509 cKb Pb -2.565 cKc Pc -0.432 cK2 Pf 0.568 cPi Pi 1.114 cKm Pm -9.692 cPv Pv 5.059"},
    {"realize onto other domains", "A",
     "{`add`:`node_groups`,`value`:{`name`:`T`,`type`:`GeometryNodeTree`,`inputs`:[{`name`:`Geometry`,`type`:`NodeSo"
     "cketGeometry`}],`outputs`:[{`name`:`Geometry`,`type`:`NodeSocketGeometry`}],`nodes`:[{`name`:`N0`,`type`:`Node"
     "GroupOutput`},{`name`:`N1`,`type`:`GeometryNodeRealizeInstances`},{`name`:`N2`,`type`:`GeometryNodeInstanceOnP"
     "oints`,`inputs`:{`Rotation`:[0.5,0.25,0],`Scale`:[0.25,0.5,0.375]}},{`name`:`N3`,`type`:`NodeGroupInput`},{`na"
     "me`:`N4`,`type`:`GeometryNodeJoinGeometry`},{`name`:`N5`,`type`:`GeometryNodeObjectInfo`,`transform_space`:`RE"
     "LATIVE`,`inputs`:{`Object`:`B`,`As Instance`:true}},{`name`:`N6`,`type`:`GeometryNodeObjectInfo`,`transform_sp"
     "ace`:`RELATIVE`,`inputs`:{`Object`:`Creased`,`As Instance`:true}}],`links`:[{`from_node`:`N3`,`from_socket`:`G"
     "eometry`,`to_node`:`N2`,`to_socket`:`Points`},{`from_node`:`N5`,`from_socket`:`Geometry`,`to_node`:`N4`,`to_so"
     "cket`:`Geometry`},{`from_node`:`N6`,`from_socket`:`Geometry`,`to_node`:`N4`,`to_socket`:`Geometry`},{`from_nod"
     "e`:`N4`,`from_socket`:`Geometry`,`to_node`:`N2`,`to_socket`:`Instance`},{`from_node`:`N2`,`from_socket`:`Insta"
     "nces`,`to_node`:`N1`,`to_socket`:`Geometry`},{`from_node`:`N1`,`from_socket`:`Geometry`,`to_node`:`N0`,`to_soc"
     "ket`:`Geometry`}]}},{`add`:`objects`,`value`:{`name`:`O`,`data`:`A`,`modifiers`:[{`type`:`NODES`,`node_group`:"
     "`T`}]}}",
     "mP# count 200 mE# count 240 mF# count 80 mC# count 300 mPf B -2.728 mPf G -0.582 mPi a 11.195 mPq aa -1.354 "
     "mPq ab 0.088 mPq ac -3.838 mPc ad -0.857 mPf b -27.580 mPf c -4.931 mCv d 22.398 mPv e -4.450 mPc f 2.115 mPb "
     "g 1.344 mPb h -3.558 mCb i -0.480 mPi j 2.974 mP2 k -3.920 mPv l -3.867 mPc m -9.252 mCb n 4.841 mCv normals "
     "3.801 mPb o 1.923 mPq p 2.654 mPq q -3.919 mCi r -12.380 mPq s 3.686 mFb shade_smooth 1.735 mEb sharp_edge "
     "0.036 mPc t -6.076 mPm u 6.136 mPm v 2.362 mPc w 0.670 mPb x -1.272 mPm y 3.858 mPm z 14.234"},
    {"bounding box", "Rich",
     "{`add`:`node_groups`,`value`:{`name`:`T`,`type`:`GeometryNodeTree`,`inputs`:[{`name`:`Geometry`,`type`:`NodeSo"
     "cketGeometry`}],`outputs`:[{`name`:`Geometry`,`type`:`NodeSocketGeometry`}],`nodes`:[{`name`:`N0`,`type`:`Node"
     "GroupOutput`},{`name`:`N1`,`type`:`GeometryNodeBoundBox`},{`name`:`N2`,`type`:`NodeGroupInput`}],`links`:[{`fr"
     "om_node`:`N2`,`from_socket`:`Geometry`,`to_node`:`N1`,`to_socket`:`Geometry`},{`from_node`:`N1`,`from_socket`:"
     "`Bounding Box`,`to_node`:`N0`,`to_socket`:`Geometry`}]}},{`add`:`objects`,`value`:{`name`:`O`,`data`:`Rich`,`m"
     "odifiers`:[{`type`:`NODES`,`node_group`:`T`}]}}",
     "mP# count 8 mE# count 12 mF# count 6 mC# count 24 mCv normals -3.476 mC2 uv_map 4.251"},
    {"bounding box", "Cloud",
     NULL,
     "mP# count 8 mE# count 12 mF# count 6 mC# count 24 mCv normals -5.997 mC2 uv_map -1.832"},
    {"bounding box", "Hair",
     NULL,
     "mP# count 8 mE# count 12 mF# count 6 mC# count 24 mCv normals -1.994 mC2 uv_map 1.068"},
    {"proximity", "Rich",
     "{`add`:`node_groups`,`value`:{`name`:`T`,`type`:`GeometryNodeTree`,`inputs`:[{`name`:`Geometry`,`type`:`NodeSo"
     "cketGeometry`}],`outputs`:[{`name`:`Geometry`,`type`:`NodeSocketGeometry`}],`nodes`:[{`name`:`N0`,`type`:`Node"
     "GroupOutput`},{`name`:`N1`,`type`:`GeometryNodeSetPosition`},{`name`:`N2`,`type`:`NodeGroupInput`},{`name`:`N3"
     "`,`type`:`GeometryNodeProximity`,`target_element`:`POINTS`},{`name`:`N4`,`type`:`GeometryNodeObjectInfo`,`tran"
     "sform_space`:`RELATIVE`,`inputs`:{`Object`:`Cloud`,`As Instance`:false}}],`links`:[{`from_node`:`N2`,`from_soc"
     "ket`:`Geometry`,`to_node`:`N1`,`to_socket`:`Geometry`},{`from_node`:`N4`,`from_socket`:`Geometry`,`to_node`:`N"
     "3`,`to_socket`:`Target`},{`from_node`:`N3`,`from_socket`:`Position`,`to_node`:`N1`,`to_socket`:`Offset`},{`fro"
     "m_node`:`N1`,`from_socket`:`Geometry`,`to_node`:`N0`,`to_socket`:`Geometry`}]}},{`add`:`objects`,`value`:{`nam"
     "e`:`O`,`data`:`Rich`,`modifiers`:[{`type`:`NODES`,`node_group`:`T`}]}}",
     "mP# count 10 mE# count 12 mF# count 4 mC# count 15 mPf B -0.479 mC2 C2 -0.015 mCb Cb 1.123 mCc Cc -10.954 mCi "
     "Ci -5.793 mEb Eb 1.691 mEf Ef 1.535 mEi Ei 13.419 mFb Fb 1.186 mFi Fi 9.120 mFv Fv 0.799 mPf G -0.124 mPb Pb "
     "1.006 mPc Pc 1.003 mPf Pf -1.432 mPi Pi -8.009 mPq Pq 0.834 mPv Pv 3.661 mC2 UVMap -4.150 mCv normals -5.667 "
     "mFb shade_smooth 1.186 mEb sharp_edge -0.311"},
    {"proximity", "Hair",
     NULL,
     "cP# count 7 cK# count 3 cKb Kb -0.292 cKf Kf 0.776 cK2 Pf -1.130 cPi Pi -14.146 cPv Pv 4.918"},
    {"normal", "Rich",
     "{`add`:`node_groups`,`value`:{`name`:`T`,`type`:`GeometryNodeTree`,`inputs`:[{`name`:`Geometry`,`type`:`NodeSo"
     "cketGeometry`}],`outputs`:[{`name`:`Geometry`,`type`:`NodeSocketGeometry`}],`nodes`:[{`name`:`N0`,`type`:`Node"
     "GroupOutput`},{`name`:`N1`,`type`:`GeometryNodeSetPosition`},{`name`:`N2`,`type`:`NodeGroupInput`},{`name`:`N3"
     "`,`type`:`GeometryNodeInputNormal`}],`links`:[{`from_node`:`N2`,`from_socket`:`Geometry`,`to_node`:`N1`,`to_so"
     "cket`:`Geometry`},{`from_node`:`N3`,`from_socket`:`Normal`,`to_node`:`N1`,`to_socket`:`Offset`},{`from_node`:`"
     "N1`,`from_socket`:`Geometry`,`to_node`:`N0`,`to_socket`:`Geometry`}]}},{`add`:`objects`,`value`:{`name`:`O`,`d"
     "ata`:`Rich`,`modifiers`:[{`type`:`NODES`,`node_group`:`T`}]}}",
     "mP# count 10 mE# count 12 mF# count 4 mC# count 15 mPf B 0.687 mC2 C2 2.922 mCb Cb 1.057 mCc Cc 2.516 mCi Ci "
     "0.754 mEb Eb -1.159 mEf Ef 1.882 mEi Ei -16.956 mFb Fb -0.969 mFi Fi -4.409 mFv Fv -1.916 mPf G 0.977 mPb Pb "
     "0.079 mPc Pc -6.254 mPf Pf 4.775 mPi Pi 0.225 mPq Pq -1.679 mPv Pv 0.190 mC2 UVMap 5.569 mCv normals 1.348 mFb"
     " shade_smooth -0.969 mEb sharp_edge 0.742"},
    {"normal", "Custom",
     NULL,
     "mP# count 10 mE# count 12 mF# count 4 mC# count 15 mPf B 0.107 mPf G 0.237 mCv normals -1.242 mFb shade_smooth"
     " -1.746"},
    {"switch", "Rich",
     "{`add`:`node_groups`,`value`:{`name`:`T`,`type`:`GeometryNodeTree`,`inputs`:[{`name`:`Geometry`,`type`:`NodeSo"
     "cketGeometry`}],`outputs`:[{`name`:`Geometry`,`type`:`NodeSocketGeometry`}],`nodes`:[{`name`:`N0`,`type`:`Node"
     "GroupOutput`},{`name`:`N1`,`type`:`GeometryNodeSwitch`,`input_type`:`GEOMETRY`},{`name`:`N2`,`type`:`NodeGroup"
     "Input`}],`links`:[{`from_node`:`N2`,`from_socket`:`Geometry`,`to_node`:`N1`,`to_socket`:`False`},{`from_node`:"
     "`N1`,`from_socket`:`Output`,`to_node`:`N0`,`to_socket`:`Geometry`}]}},{`add`:`objects`,`value`:{`name`:`O`,`da"
     "ta`:`Rich`,`modifiers`:[{`type`:`NODES`,`node_group`:`T`}]}}",
     "mP# count 10 mE# count 12 mF# count 4 mC# count 15 mPf B -0.871 mC2 C2 -3.436 mCb Cb 0.098 mCc Cc -6.330 mCi "
     "Ci 7.310 mEb Eb 1.261 mEf Ef -0.623 mEi Ei 14.908 mFb Fb 0.862 mFi Fi 6.637 mFv Fv 1.413 mPf G -0.576 mPb Pb "
     "1.345 mPc Pc 5.038 mPf Pf -4.243 mPi Pi -2.801 mPq Pq 0.949 mPv Pv 0.604 mC2 UVMap -5.310 mCv normals -3.199 "
     "mFb shade_smooth 0.862 mEb sharp_edge -0.796"},
    {"collection", "Plain",
     "{`add`:`node_groups`,`value`:{`name`:`T`,`type`:`GeometryNodeTree`,`inputs`:[{`name`:`Geometry`,`type`:`NodeSo"
     "cketGeometry`}],`outputs`:[{`name`:`Geometry`,`type`:`NodeSocketGeometry`}],`nodes`:[{`name`:`N0`,`type`:`Node"
     "GroupOutput`},{`name`:`N1`,`type`:`GeometryNodeRealizeInstances`},{`name`:`N2`,`type`:`GeometryNodeCollectionI"
     "nfo`,`inputs`:{`Collection`:`Pair`}}],`links`:[{`from_node`:`N2`,`from_socket`:`Geometry`,`to_node`:`N1`,`to_s"
     "ocket`:`Geometry`},{`from_node`:`N1`,`from_socket`:`Geometry`,`to_node`:`N0`,`to_socket`:`Geometry`}]}},{`add`"
     ":`objects`,`value`:{`name`:`O`,`data`:`Plain`,`modifiers`:[{`type`:`NODES`,`node_group`:`T`}]}}",
     "mP# count 10 mE# count 12 mF# count 4 mC# count 15 mPf B -0.122 mPf G 0.464 mCv normals -3.199 mFb "
     "shade_smooth 0.247 pP# count 5 pPi Kf -5.517 pPb Pb -0.569 pPc Pc -1.830 pPf Pf 0.636 pPm Pm 9.752"},
    {"join of instances", "Cloud",
     "{`add`:`node_groups`,`value`:{`name`:`T`,`type`:`GeometryNodeTree`,`inputs`:[{`name`:`Geometry`,`type`:`NodeSo"
     "cketGeometry`}],`outputs`:[{`name`:`Geometry`,`type`:`NodeSocketGeometry`}],`nodes`:[{`name`:`N0`,`type`:`Node"
     "GroupOutput`},{`name`:`N1`,`type`:`GeometryNodeJoinGeometry`},{`name`:`N2`,`type`:`GeometryNodeTransform`,`inp"
     "uts`:{`Translation`:[1,0,0]}},{`name`:`N3`,`type`:`GeometryNodeInstanceOnPoints`,`inputs`:{`Rotation`:[0.5,0.2"
     "5,0],`Scale`:[0.25,0.5,0.375]}},{`name`:`N4`,`type`:`NodeGroupInput`},{`name`:`N5`,`type`:`GeometryNodeMeshCub"
     "e`},{`name`:`N6`,`type`:`GeometryNodeObjectInfo`,`transform_space`:`RELATIVE`,`inputs`:{`Object`:`Plain`,`As I"
     "nstance`:true}}],`links`:[{`from_node`:`N4`,`from_socket`:`Geometry`,`to_node`:`N3`,`to_socket`:`Points`},{`fr"
     "om_node`:`N5`,`from_socket`:`Mesh`,`to_node`:`N3`,`to_socket`:`Instance`},{`from_node`:`N3`,`from_socket`:`Ins"
     "tances`,`to_node`:`N2`,`to_socket`:`Geometry`},{`from_node`:`N2`,`from_socket`:`Geometry`,`to_node`:`N1`,`to_s"
     "ocket`:`Geometry`},{`from_node`:`N6`,`from_socket`:`Geometry`,`to_node`:`N1`,`to_socket`:`Geometry`},{`from_no"
     "de`:`N1`,`from_socket`:`Geometry`,`to_node`:`N0`,`to_socket`:`Geometry`}]}},{`add`:`objects`,`value`:{`name`:`"
     "O`,`data`:`Cloud`,`modifiers`:[{`type`:`NODES`,`node_group`:`T`}]}}",
     "iI# count 6 iIi Kf 10.253 iIb Pb -0.508 iIc Pc 0.738 iIf Pf -0.878 iIm Pm 4.826"},
    {"nested instances", "Cloud",
     "{`add`:`node_groups`,`value`:{`name`:`T`,`type`:`GeometryNodeTree`,`inputs`:[{`name`:`Geometry`,`type`:`NodeSo"
     "cketGeometry`}],`outputs`:[{`name`:`Geometry`,`type`:`NodeSocketGeometry`}],`nodes`:[{`name`:`N0`,`type`:`Node"
     "GroupOutput`},{`name`:`N1`,`type`:`GeometryNodeRealizeInstances`},{`name`:`N2`,`type`:`GeometryNodeInstanceOnP"
     "oints`,`inputs`:{`Rotation`:[0.5,0.25,0],`Scale`:[0.25,0.5,0.375]}},{`name`:`N3`,`type`:`NodeGroupInput`},{`na"
     "me`:`N4`,`type`:`GeometryNodeInstanceOnPoints`,`inputs`:{`Rotation`:[0.5,0.25,0],`Scale`:[0.25,0.5,0.375]}},{`"
     "name`:`N5`,`type`:`GeometryNodeObjectInfo`,`transform_space`:`RELATIVE`,`inputs`:{`Object`:`Hair`,`As Instance"
     "`:false}},{`name`:`N6`,`type`:`GeometryNodeMeshCube`}],`links`:[{`from_node`:`N3`,`from_socket`:`Geometry`,`to"
     "_node`:`N2`,`to_socket`:`Points`},{`from_node`:`N5`,`from_socket`:`Geometry`,`to_node`:`N4`,`to_socket`:`Point"
     "s`},{`from_node`:`N6`,`from_socket`:`Mesh`,`to_node`:`N4`,`to_socket`:`Instance`},{`from_node`:`N4`,`from_sock"
     "et`:`Instances`,`to_node`:`N2`,`to_socket`:`Instance`},{`from_node`:`N2`,`from_socket`:`Instances`,`to_node`:`"
     "N1`,`to_socket`:`Geometry`},{`from_node`:`N1`,`from_socket`:`Geometry`,`to_node`:`N0`,`to_socket`:`Geometry`}]"
     "}},{`add`:`objects`,`value`:{`name`:`O`,`data`:`Cloud`,`modifiers`:[{`type`:`NODES`,`node_group`:`T`}]}}",
     "mP# count 280 mE# count 420 mF# count 210 mC# count 840 mPb Kb 0.110 mPf Kf -14.462 mPb Pb -29.139 mPc Pc "
     "-3.021 mP2 Pf 7.177 mPi Pi 8.058 mPm Pm -94.629 mPv Pv 36.607 mCv normals 7.670"},
    {"line", "Plain",
     "{`add`:`node_groups`,`value`:{`name`:`T`,`type`:`GeometryNodeTree`,`inputs`:[{`name`:`Geometry`,`type`:`NodeSo"
     "cketGeometry`}],`outputs`:[{`name`:`Geometry`,`type`:`NodeSocketGeometry`}],`nodes`:[{`name`:`N0`,`type`:`Node"
     "GroupOutput`},{`name`:`N1`,`type`:`GeometryNodeMeshLine`}],`links`:[{`from_node`:`N1`,`from_socket`:`Mesh`,`to"
     "_node`:`N0`,`to_socket`:`Geometry`}]}},{`add`:`objects`,`value`:{`name`:`O`,`data`:`Plain`,`modifiers`:[{`type"
     "`:`NODES`,`node_group`:`T`}]}}",
     "mP# count 10 mE# count 9 mF# count 0 mC# count 0"},
    {"grid", "Plain",
     "{`add`:`node_groups`,`value`:{`name`:`T`,`type`:`GeometryNodeTree`,`inputs`:[{`name`:`Geometry`,`type`:`NodeSo"
     "cketGeometry`}],`outputs`:[{`name`:`Geometry`,`type`:`NodeSocketGeometry`}],`nodes`:[{`name`:`N0`,`type`:`Node"
     "GroupOutput`},{`name`:`N1`,`type`:`GeometryNodeMeshGrid`}],`links`:[{`from_node`:`N1`,`from_socket`:`Mesh`,`to"
     "_node`:`N0`,`to_socket`:`Geometry`}]}},{`add`:`objects`,`value`:{`name`:`O`,`data`:`Plain`,`modifiers`:[{`type"
     "`:`NODES`,`node_group`:`T`}]}}",
     "mP# count 9 mE# count 12 mF# count 4 mC# count 16 mCv normals 11.309"},
    {"cube", "Plain",
     "{`add`:`node_groups`,`value`:{`name`:`T`,`type`:`GeometryNodeTree`,`inputs`:[{`name`:`Geometry`,`type`:`NodeSo"
     "cketGeometry`}],`outputs`:[{`name`:`Geometry`,`type`:`NodeSocketGeometry`}],`nodes`:[{`name`:`N0`,`type`:`Node"
     "GroupOutput`},{`name`:`N1`,`type`:`GeometryNodeMeshCube`}],`links`:[{`from_node`:`N1`,`from_socket`:`Mesh`,`to"
     "_node`:`N0`,`to_socket`:`Geometry`}]}},{`add`:`objects`,`value`:{`name`:`O`,`data`:`Plain`,`modifiers`:[{`type"
     "`:`NODES`,`node_group`:`T`}]}}",
     "mP# count 8 mE# count 12 mF# count 6 mC# count 24 mCv normals 0.408"},
};
