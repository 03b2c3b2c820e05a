/* Small rigs, and what Blender 3.4 makes of them. Written by test/blender/rig_features.py. */
/* clang-format off */
static const blender_rig blender_rigs[] = {
{"spaces",
 "`fps`:24.0,`frame`:1.0,`armatures`:[{`name`:`Arm`,`bones`:[{`name`:`A`,`head`:[-0.24,0.0,0.4],`tail`:[0.16,1.38,-0.2"
 "1],`roll`:0.37},{`name`:`B`,`head`:[-0.26,1.35,0.27],`tail`:[-0.3,2.52,0.01],`roll`:-0.97,`parent`:`A`},{`name`:`C`,"
 "`head`:[-0.3,2.52,0.01],`tail`:[-0.18,2.89,0.25],`roll`:-0.16,`parent`:`B`,`use_connect`:true},{`name`:`D`,`head`:[0"
 ".07,0.06,-0.35],`tail`:[-0.33,1.08,-0.2],`roll`:-0.98},{`name`:`E`,`head`:[0.22,0.82,0.28],`tail`:[0.4,2.14,-0.32],`"
 "roll`:-0.66}]}],`objects`:[{`name`:`Frame`,`location`:[-0.11,0.41,-0.04],`rotation_euler`:[0.59,0.4,-0.05],`scale`:["
 "0.84,0.9,1.16]},{`name`:`Loose`,`location`:[0.28,0.24,-0.5],`rotation_euler`:[-0.48,-0.56,0.04],`scale`:[0.99,0.99,0"
 ".99],`constraints`:[{`name`:`Copy Transforms`,`type`:`COPY_TRANSFORMS`,`owner_space`:`CUSTOM`,`target_space`:`LOCAL_"
 "OWNER_ORIENT`,`space_object`:`Frame`,`target`:`Rig`,`subtarget`:`D`,`remove_target_shear`:true}]},{`name`:`Rig`,`dat"
 "a`:`Arm`,`location`:[-0.02,-0.49,-0.48],`rotation_euler`:[-0.53,-0.43,-0.46],`scale`:[0.95,0.88,1.28],`pose`:{`bones"
 "`:[{`name`:`A`,`location`:[0.01,0.43,-0.26],`rotation_mode`:`XYZ`,`rotation_euler`:[0.35,-0.11,-0.15],`scale`:[1.18,"
 "1.18,1.18]},{`name`:`B`,`location`:[0.35,-0.2,0.07],`rotation_mode`:`XYZ`,`rotation_euler`:[0.12,-0.54,-0.33],`scale"
 "`:[1.01,1.01,1.01]},{`name`:`C`,`location`:[-0.47,0.29,-0.01],`rotation_mode`:`XYZ`,`rotation_euler`:[0.27,-0.66,-0."
 "63],`scale`:[0.87,1.26,0.95],`constraints`:[{`name`:`Copy Rotation`,`type`:`COPY_ROTATION`,`owner_space`:`LOCAL`,`ta"
 "rget_space`:`CUSTOM`,`space_object`:`Rig`,`space_subtarget`:`A`,`target`:`Rig`,`subtarget`:`B`}]},{`name`:`D`,`locat"
 "ion`:[0.2,-0.5,0.07],`rotation_mode`:`XYZ`,`rotation_euler`:[0.36,-0.13,-0.68],`scale`:[1.14,1.14,1.14]},{`name`:`E`"
 ",`location`:[0.35,0.21,-0.28],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.67,0.04,-0.22],`scale`:[1.23,1.24,1.18],`co"
 "nstraints`:[{`name`:`Copy Rotation`,`type`:`COPY_ROTATION`,`owner_space`:`LOCAL`,`target_space`:`LOCAL_OWNER_ORIENT`"
 ",`space_object`:`Frame`,`target`:`Rig`,`subtarget`:`D`}]}]}}]"
 , (const blender_result[]){
 {"Rig", "C", {-0.73623, -1.02949, -0.18192, 0.20530, -0.60784, 0.67446, 0.76339, 2.98102, -0.40446, 0.86038, -0.81611, 1.05483}},
 {"Rig", "E", {0.99717, 0.29829, -0.62982, 0.69029, -0.44123, 1.14651, -0.15123, 0.95179, 0.56909, 0.36626, 0.98633, 0.19965}},
 {"Frame", "", {0.77272, 0.23212, 0.34263, -0.11000, -0.03867, 0.73717, -0.66333, 0.41000, -0.32711, 0.46120, 0.88780, -0.04000}},
 {"Loose", "", {0.81471, 0.56924, 0.10396, 0.00995, -0.06214, 0.09802, -1.12540, -0.03604, -0.50656, 1.01572, 0.38929, -0.21242}},
 {0}}},
{"spaces",
 "`fps`:24.0,`frame`:1.0,`armatures`:[{`name`:`Arm`,`bones`:[{`name`:`A`,`head`:[0.08,0.39,0.25],`tail`:[-0.35,1.21,0."
 "11],`roll`:-0.77},{`name`:`B`,`head`:[-0.35,1.21,0.11],`tail`:[-0.18,2.06,0.34],`roll`:0.83,`parent`:`A`,`use_connec"
 "t`:true},{`name`:`C`,`head`:[-0.18,2.06,0.34],`tail`:[0.1,2.9,-0.02],`roll`:-0.92,`parent`:`B`,`use_connect`:true},{"
 "`name`:`D`,`head`:[0.2,0.34,0.18],`tail`:[-0.31,1.33,0.27],`roll`:0.31},{`name`:`E`,`head`:[0.06,1.29,0.01],`tail`:["
 "-0.1,1.93,-0.03],`roll`:0.31}]}],`objects`:[{`name`:`Frame`,`location`:[0.07,-0.48,0.23],`rotation_euler`:[0.44,0.22"
 ",0.06],`scale`:[1.2,1.17,0.93]},{`name`:`Loose`,`location`:[0.03,0.02,0.48],`rotation_euler`:[-0.21,0.12,0.54],`scal"
 "e`:[1.27,0.92,1.27],`constraints`:[{`name`:`Copy Location`,`type`:`COPY_LOCATION`,`owner_space`:`CUSTOM`,`target_spa"
 "ce`:`CUSTOM`,`space_object`:`Frame`,`target`:`Rig`,`subtarget`:`A`}]},{`name`:`Rig`,`data`:`Arm`,`location`:[0.26,0."
 "27,0.16],`rotation_euler`:[-0.44,-0.62,-0.08],`scale`:[1.05,1.04,1.11],`pose`:{`bones`:[{`name`:`A`,`location`:[0.49"
 ",0.4,-0.47],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.38,-0.59,0.37],`scale`:[0.93,1.12,0.84]},{`name`:`B`,`locatio"
 "n`:[-0.42,0.12,-0.33],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.17,0.13,0.35],`scale`:[0.92,0.92,0.92]},{`name`:`C`"
 ",`location`:[0.29,-0.01,-0.12],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.28,-0.14,-0.56],`scale`:[1.09,1.09,1.09],`"
 "constraints`:[{`name`:`Copy Scale`,`type`:`COPY_SCALE`,`owner_space`:`LOCAL`,`target_space`:`LOCAL_OWNER_ORIENT`,`sp"
 "ace_object`:`Rig`,`space_subtarget`:`B`,`target`:`Rig`,`subtarget`:`B`}]},{`name`:`D`,`location`:[-0.1,-0.17,0.02],`"
 "rotation_mode`:`XYZ`,`rotation_euler`:[-0.34,0.16,-0.23],`scale`:[1.14,1.14,1.14]},{`name`:`E`,`location`:[0.33,0.3,"
 "-0.34],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.14,-0.23,-0.34],`scale`:[1.29,1.29,1.29],`constraints`:[{`name`:`C"
 "opy Scale`,`type`:`COPY_SCALE`,`owner_space`:`CUSTOM`,`target_space`:`CUSTOM`,`space_object`:`Rig`,`space_subtarget`"
 ":`B`,`target`:`Rig`,`subtarget`:`B`}]}]}}]"
 , (const blender_result[]){
 {"Rig", "C", {-0.16504, 0.09724, -0.71370, -0.23224, -0.28419, 0.78551, 0.32068, 2.69701, 0.75694, 0.23443, -0.22165, -0.28480}},
 {"Rig", "E", {0.79380, 0.06870, 0.06417, 0.19481, -0.07164, 0.92189, 0.25160, 1.60579, -0.04003, -0.28747, 0.82220, -0.43340}},
 {"Frame", "", {1.16897, 0.04508, 0.20705, 0.07000, 0.07022, 1.06318, -0.38440, -0.48000, -0.26188, 0.48634, 0.82114, 0.23000}},
 {"Loose", "", {1.08146, -0.48231, -0.00858, 0.94221, 0.64826, 0.75995, 0.30352, 1.28907, -0.15203, -0.19040, 1.23317, 0.22296}},
 {0}}},
{"armature_constraint",
 "`fps`:24.0,`frame`:1.0,`armatures`:[{`name`:`Arm`,`bones`:[{`name`:`A`,`head`:[-0.39,-0.39,0.02],`tail`:[0.09,0.87,0"
 ".24],`roll`:-0.7},{`name`:`B`,`head`:[0.09,0.87,0.24],`tail`:[-0.32,2.59,-0.37],`roll`:0.56,`parent`:`A`,`use_connec"
 "t`:true},{`name`:`C`,`head`:[-0.32,2.59,-0.37],`tail`:[0.15,2.89,-0.07],`roll`:-0.75,`parent`:`B`,`use_connect`:true"
 "},{`name`:`D`,`head`:[-0.19,0.37,-0.37],`tail`:[0.15,1.22,-0.31],`roll`:-0.95},{`name`:`E`,`head`:[0.26,0.7,-0.39],`"
 "tail`:[-0.23,2.24,0.22],`roll`:-0.13}]}],`objects`:[{`name`:`Loose`,`location`:[0.37,-0.25,-0.01],`rotation_euler`:["
 "-0.32,-0.5,-0.48],`scale`:[1.1,0.93,1.04],`constraints`:[{`name`:`Armature`,`type`:`ARMATURE`,`influence`:0.6,`targe"
 "ts`:[{`target`:`Rig`,`subtarget`:`B`},{`target`:`Rig`,`subtarget`:`C`}]}]},{`name`:`Rig`,`data`:`Arm`,`location`:[-0"
 ".5,-0.33,0.06],`rotation_euler`:[-0.69,0.68,0.69],`scale`:[0.84,1.21,0.98],`pose`:{`bones`:[{`name`:`A`,`location`:["
 "-0.36,-0.18,0.49],`rotation_mode`:`XYZ`,`rotation_euler`:[0.63,-0.64,-0.68],`scale`:[0.72,0.89,1.28]},{`name`:`B`,`l"
 "ocation`:[-0.39,0.35,-0.31],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.01,0.19,0.34],`scale`:[1.26,1.26,1.26]},{`nam"
 "e`:`C`,`location`:[-0.15,-0.32,-0.44],`rotation_mode`:`XYZ`,`rotation_euler`:[0.32,0.28,0.64],`scale`:[0.71,0.71,0.7"
 "1]},{`name`:`D`,`location`:[0.12,-0.13,-0.35],`rotation_mode`:`XYZ`,`rotation_euler`:[0.62,0.52,-0.24],`scale`:[0.92"
 ",1.23,0.98]},{`name`:`E`,`location`:[0.14,-0.32,0.17],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.04,0.12,0.56],`scal"
 "e`:[1.17,0.78,0.98],`constraints`:[{`name`:`Armature`,`type`:`ARMATURE`,`targets`:[{`target`:`Rig`,`subtarget`:`B`,`"
 "weight`:0.3},{`target`:`Rig`,`subtarget`:`A`,`weight`:0.3},{`target`:`Rig`,`subtarget`:`D`}]}]}]}}]"
 , (const blender_result[]){
 {"Rig", "C", {0.60944, -0.20704, -0.93065, -1.31769, -0.39603, 0.60195, -0.23196, 2.45058, 0.44132, 0.53412, 0.16308, 0.79094}},
 {"Rig", "E", {0.53349, -0.67652, -0.19511, 0.50807, 0.74400, 0.24786, -0.62330, 0.25170, 0.93928, 0.26509, 0.41202, 0.00415}},
 {"Loose", "", {0.94992, 0.32767, -0.39600, 0.11180, -0.36146, 0.87204, 0.02908, 0.56062, 0.24995, -0.09997, 0.98630, 0.10164}},
 {0}}},
{"armature_constraint",
 "`fps`:24.0,`frame`:1.0,`armatures`:[{`name`:`Arm`,`bones`:[{`name`:`A`,`head`:[0.32,-0.03,-0.22],`tail`:[0.01,1.14,-"
 "0.27],`roll`:-0.99},{`name`:`B`,`head`:[0.01,1.14,-0.27],`tail`:[0.32,1.97,0.28],`roll`:-0.88,`parent`:`A`,`use_conn"
 "ect`:true},{`name`:`C`,`head`:[0.32,1.97,0.28],`tail`:[0.17,3.15,-0.21],`roll`:0.49,`parent`:`B`,`use_connect`:true}"
 ",{`name`:`D`,`head`:[0.14,0.17,0.05],`tail`:[-0.27,1.14,-0.04],`roll`:0.55},{`name`:`E`,`head`:[0.18,0.77,-0.33],`ta"
 "il`:[-0.03,2.33,-0.0],`roll`:0.72}]}],`objects`:[{`name`:`Loose`,`location`:[-0.01,0.2,-0.18],`rotation_euler`:[0.11"
 ",0.68,-0.14],`scale`:[1.08,1.17,1.29],`constraints`:[{`name`:`Armature`,`type`:`ARMATURE`,`influence`:0.6,`targets`:"
 "[{`target`:`Rig`,`subtarget`:`B`}]}]},{`name`:`Rig`,`data`:`Arm`,`location`:[-0.36,-0.06,-0.05],`rotation_euler`:[-0"
 ".42,0.64,-0.03],`scale`:[0.98,0.91,1.1],`pose`:{`bones`:[{`name`:`A`,`location`:[-0.15,-0.34,0.03],`rotation_mode`:`"
 "XYZ`,`rotation_euler`:[0.36,-0.46,0.06],`scale`:[1.02,1.11,1.2]},{`name`:`B`,`location`:[0.42,0.38,0.21],`rotation_m"
 "ode`:`XYZ`,`rotation_euler`:[-0.59,0.41,-0.53],`scale`:[1.1,1.1,1.1]},{`name`:`C`,`location`:[0.12,0.18,0.07],`rotat"
 "ion_mode`:`XYZ`,`rotation_euler`:[-0.58,0.28,0.24],`scale`:[0.74,0.74,0.74]},{`name`:`D`,`location`:[0.31,0.19,0.48]"
 ",`rotation_mode`:`XYZ`,`rotation_euler`:[-0.29,-0.16,0.3],`scale`:[0.75,1.05,0.96]},{`name`:`E`,`location`:[-0.39,0."
 "08,0.23],`rotation_mode`:`XYZ`,`rotation_euler`:[0.03,-0.0,0.3],`scale`:[1.0,1.07,0.79],`constraints`:[{`name`:`Arma"
 "ture`,`type`:`ARMATURE`,`use_current_location`:true,`targets`:[{`target`:`Rig`,`subtarget`:`B`}]}]}]}}]"
 , (const blender_result[]){
 {"Rig", "C", {0.29632, -0.84121, 0.32545, -0.05298, 0.38867, 0.35757, 0.76417, 1.62118, -0.73946, -0.08049, 0.37732, 0.33076}},
 {"Rig", "E", {0.37566, -0.37883, 0.92789, -0.19923, 1.01945, 0.78368, -0.00569, 0.13355, -0.64289, 0.88751, 0.32482, -0.14467}},
 {"Loose", "", {0.71533, 0.37583, 1.06404, -0.16493, -0.03056, 1.25259, -0.52877, -0.22706, -1.06346, 0.21288, 0.72722, -0.34111}},
 {0}}},
{"armature_constraint_with_volume",
 "`fps`:24.0,`frame`:1.0,`armatures`:[{`name`:`Arm`,`bones`:[{`name`:`A`,`head`:[0.05,-0.34,-0.06],`tail`:[-0.0,1.43,0"
 ".38],`roll`:-0.43},{`name`:`B`,`head`:[-0.0,1.43,0.38],`tail`:[-0.21,2.45,0.12],`roll`:-0.95,`parent`:`A`,`use_conne"
 "ct`:true},{`name`:`C`,`head`:[-0.21,2.45,0.12],`tail`:[0.14,3.03,-0.06],`roll`:-0.5,`parent`:`B`,`use_connect`:true}"
 ",{`name`:`D`,`head`:[0.2,0.34,0.01],`tail`:[0.26,0.81,0.34],`roll`:-0.36},{`name`:`E`,`head`:[-0.03,0.77,-0.33],`tai"
 "l`:[-0.2,2.51,0.24],`roll`:-0.18}]}],`objects`:[{`name`:`Loose`,`location`:[0.07,-0.15,0.24],`rotation_euler`:[0.69,"
 "0.69,-0.01],`scale`:[1.28,1.28,1.28],`constraints`:[{`name`:`Armature`,`type`:`ARMATURE`,`use_deform_preserve_volume"
 "`:true,`targets`:[{`target`:`Rig`,`subtarget`:`B`,`weight`:0.3},{`target`:`Rig`,`subtarget`:`D`,`weight`:0.0}]}]},{`"
 "name`:`Rig`,`data`:`Arm`,`location`:[-0.29,-0.21,-0.08],`rotation_euler`:[0.04,0.55,-0.59],`scale`:[1.06,1.08,1.14],"
 "`pose`:{`bones`:[{`name`:`A`,`location`:[0.45,-0.06,0.17],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.04,0.04,0.64],`"
 "scale`:[1.08,1.0,0.97]},{`name`:`B`,`location`:[0.46,0.21,-0.37],`rotation_mode`:`XYZ`,`rotation_euler`:[0.12,-0.34,"
 "-0.28],`scale`:[1.27,1.02,1.29]},{`name`:`C`,`location`:[0.41,0.49,-0.3],`rotation_mode`:`XYZ`,`rotation_euler`:[0.3"
 "4,-0.32,-0.23],`scale`:[1.1,1.1,1.21]},{`name`:`D`,`location`:[-0.42,0.18,-0.23],`rotation_mode`:`XYZ`,`rotation_eul"
 "er`:[-0.08,-0.14,0.26],`scale`:[0.84,0.74,0.97]},{`name`:`E`,`location`:[-0.29,-0.13,0.07],`rotation_mode`:`XYZ`,`ro"
 "tation_euler`:[0.39,-0.58,0.26],`scale`:[0.85,1.06,1.13],`constraints`:[{`name`:`Armature`,`type`:`ARMATURE`,`use_de"
 "form_preserve_volume`:true,`use_current_location`:true,`targets`:[{`target`:`Rig`,`subtarget`:`B`,`weight`:0.3}]}]}]"
 "}}]"
 , (const blender_result[]){
 {"Rig", "C", {0.45636, -0.06776, -1.41573, -1.30503, -0.02219, 1.23412, -0.47188, 1.82460, 1.24276, 0.36303, 0.46717, -0.23997}},
 {"Rig", "E", {0.34526, -1.21405, -0.29487, -0.20147, 0.39100, 0.08613, -1.23425, 0.20432, 0.97468, 0.35506, 0.37016, -0.93221}},
 {"Loose", "", {1.60401, -0.36962, 0.71670, -0.15213, 0.60782, 0.94367, -0.67473, -0.24030, -0.26306, 0.96261, 1.20682, -0.11189}},
 {0}}},
{"armature_constraint_with_volume",
 "`fps`:24.0,`frame`:1.0,`armatures`:[{`name`:`Arm`,`bones`:[{`name`:`A`,`head`:[-0.37,0.06,0.16],`tail`:[-0.01,1.48,0"
 ".28],`roll`:0.42},{`name`:`B`,`head`:[-0.01,1.48,0.28],`tail`:[0.17,2.49,0.23],`roll`:-0.31,`parent`:`A`,`use_connec"
 "t`:true},{`name`:`C`,`head`:[0.17,2.49,0.23],`tail`:[-0.26,3.49,0.15],`roll`:0.64,`parent`:`B`,`use_connect`:true},{"
 "`name`:`D`,`head`:[-0.2,0.06,-0.01],`tail`:[-0.11,1.28,0.26],`roll`:0.6},{`name`:`E`,`head`:[0.27,0.91,-0.04],`tail`"
 ":[-0.07,2.35,0.25],`roll`:0.91}]}],`objects`:[{`name`:`Loose`,`location`:[0.47,0.12,-0.44],`rotation_euler`:[0.51,-0"
 ".55,0.68],`scale`:[0.86,0.85,1.08],`constraints`:[{`name`:`Armature`,`type`:`ARMATURE`,`use_deform_preserve_volume`:"
 "true,`use_current_location`:true,`targets`:[{`target`:`Rig`,`subtarget`:`B`,`weight`:0.0},{`target`:`Rig`,`subtarget"
 "`:`D`,`weight`:0.3}]}]},{`name`:`Rig`,`data`:`Arm`,`location`:[0.23,0.24,-0.15],`rotation_euler`:[-0.34,-0.69,-0.68]"
 ",`scale`:[1.16,1.16,1.16],`pose`:{`bones`:[{`name`:`A`,`location`:[-0.35,-0.07,0.44],`rotation_mode`:`XYZ`,`rotation"
 "_euler`:[-0.07,-0.13,-0.42],`scale`:[0.93,1.23,1.27]},{`name`:`B`,`location`:[0.24,0.11,0.35],`rotation_mode`:`XYZ`,"
 "`rotation_euler`:[0.48,-0.6,-0.55],`scale`:[0.84,0.84,0.84]},{`name`:`C`,`location`:[-0.49,-0.5,0.28],`rotation_mode"
 "`:`XYZ`,`rotation_euler`:[-0.66,-0.3,0.16],`scale`:[1.25,1.11,1.09]},{`name`:`D`,`location`:[-0.05,-0.33,0.43],`rota"
 "tion_mode`:`XYZ`,`rotation_euler`:[-0.32,-0.05,0.03],`scale`:[1.1,1.1,1.1]},{`name`:`E`,`location`:[0.12,-0.12,0.21]"
 ",`rotation_mode`:`XYZ`,`rotation_euler`:[0.12,-0.09,0.04],`scale`:[1.26,1.26,1.26],`constraints`:[{`name`:`Armature`"
 ",`type`:`ARMATURE`,`use_deform_preserve_volume`:true,`use_current_location`:true,`targets`:[{`target`:`Rig`,`subtarg"
 "et`:`B`,`weight`:0.6},{`target`:`Rig`,`subtarget`:`D`,`weight`:0.6}]}]}]}}]"
 , (const blender_result[]){
 {"Rig", "C", {1.06069, 0.31378, -0.12794, 1.11601, 0.17533, 0.66127, 0.79821, 2.28770, 0.59700, -0.89832, 0.49734, 0.58300}},
 {"Rig", "E", {1.15587, -0.08089, 0.53863, 0.68179, 0.20725, 1.29995, -0.01048, 0.64206, -0.41471, 0.00664, 1.23893, 0.37932}},
 {"Loose", "", {0.70240, -0.61829, 0.12692, 0.13933, 0.59434, 0.59108, -0.53873, -0.10794, 0.21979, 0.37758, 1.05119, 0.07033}},
 {0}}},
{"armature_constraint_on_segments",
 "`fps`:24.0,`frame`:1.0,`armatures`:[{`name`:`Arm`,`bones`:[{`name`:`A`,`head`:[0.2,-0.2,0.01],`tail`:[-0.33,0.93,-0."
 "07],`roll`:0.7,`bbone_segments`:8,`bbone_curveinx`:-0.28,`bbone_easein`:0.45,`bbone_rollout`:0.16,`bbone_easeout`:0."
 "0},{`name`:`B`,`head`:[-0.33,0.93,-0.07],`tail`:[-0.11,1.84,0.14],`roll`:-0.99,`parent`:`A`,`use_connect`:true,`bbon"
 "e_segments`:3,`bbone_scalein`:[0.61,0.64,1.39],`bbone_curveoutx`:0.29,`bbone_curveoutz`:0.06,`bbone_easeout`:0.0,`us"
 "e_endroll_as_inroll`:true,`use_scale_easing`:true},{`name`:`C`,`head`:[-0.11,1.84,0.14],`tail`:[-0.37,3.19,-0.04],`r"
 "oll`:-0.75,`parent`:`B`,`use_connect`:true},{`name`:`D`,`head`:[-0.3,-0.02,0.36],`tail`:[-0.19,1.31,-0.17],`roll`:0."
 "68,`bbone_segments`:32,`bbone_curveinx`:0.29,`bbone_curveinz`:0.17,`bbone_curveoutz`:0.07,`bbone_rollout`:-0.04,`bbo"
 "ne_easeout`:0.84,`bbone_scaleout`:[1.27,0.61,0.9],`use_endroll_as_inroll`:true},{`name`:`E`,`head`:[0.18,1.05,0.17],"
 "`tail`:[-0.18,1.8,-0.4],`roll`:-0.36,`bbone_segments`:3,`bbone_rollin`:-0.25,`bbone_easein`:0.1,`bbone_scalein`:[1.2"
 "1,1.27,1.09],`bbone_curveoutx`:0.29,`bbone_easeout`:0.93,`use_scale_easing`:true}]}],`objects`:[{`name`:`Loose`,`loc"
 "ation`:[0.32,0.08,-0.04],`rotation_euler`:[0.63,-0.64,0.57],`scale`:[1.15,0.99,0.75],`constraints`:[{`name`:`Armatur"
 "e`,`type`:`ARMATURE`,`targets`:[{`target`:`Rig`,`subtarget`:`B`,`weight`:0.3}]}]},{`name`:`Rig`,`data`:`Arm`,`locati"
 "on`:[0.47,0.17,0.41],`rotation_euler`:[0.52,0.67,0.34],`scale`:[1.11,1.11,1.11],`pose`:{`bones`:[{`name`:`A`,`locati"
 "on`:[-0.12,0.02,0.02],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.2,0.0,-0.26],`scale`:[1.12,0.99,1.24],`bbone_easein"
 "`:0.1,`bbone_curveoutz`:0.26,`bbone_rollout`:0.01,`bbone_easeout`:0.1},{`name`:`B`,`location`:[0.19,-0.31,-0.12],`ro"
 "tation_mode`:`XYZ`,`rotation_euler`:[0.67,-0.56,-0.02],`scale`:[0.9,1.1,1.13],`bbone_scalein`:[0.66,1.02,1.0],`bbone"
 "_easeout`:0.61},{`name`:`C`,`location`:[-0.19,-0.15,-0.05],`rotation_mode`:`XYZ`,`rotation_euler`:[0.68,-0.14,0.1],`"
 "scale`:[1.02,0.82,1.15]},{`name`:`D`,`location`:[0.04,0.33,-0.19],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.61,0.47"
 ",-0.45],`scale`:[0.87,1.28,0.91],`bbone_curveinx`:0.26,`bbone_scalein`:[1.06,1.02,1.22],`bbone_curveoutx`:-0.12,`bbo"
 "ne_rollout`:0.22},{`name`:`E`,`location`:[-0.24,0.05,0.11],`rotation_mode`:`XYZ`,`rotation_euler`:[0.12,-0.07,0.69],"
 "`scale`:[0.98,0.98,0.98],`bbone_easein`:0.1,`bbone_scaleout`:[1.07,0.88,0.62],`constraints`:[{`name`:`Armature`,`typ"
 "e`:`ARMATURE`,`influence`:0.6,`targets`:[{`target`:`Rig`,`subtarget`:`B`,`weight`:0.0},{`target`:`Rig`,`subtarget`:`"
 "D`,`weight`:0.3}]}]}]}}]"
 , (const blender_result[]){
 {"Rig", "C", {-0.26091, -0.89275, -0.72042, -0.66781, 0.75718, 0.10787, -1.02584, 1.85439, 0.81969, -0.45325, 0.45769, -0.41792}},
 {"Rig", "E", {0.28789, -0.90952, 0.10116, -0.24136, 0.83353, 0.38587, 0.55736, 1.08665, -0.63763, -0.20623, 0.72773, -0.46288}},
 {"Loose", "", {-0.14542, -0.80619, -0.53503, 0.91739, 0.48617, 0.44019, -0.74937, 0.15639, 0.94261, 0.08540, 0.32593, -0.10739}},
 {0}}},
{"armature_constraint_on_segments",
 "`fps`:24.0,`frame`:1.0,`armatures`:[{`name`:`Arm`,`bones`:[{`name`:`A`,`head`:[0.22,0.3,-0.05],`tail`:[0.32,1.49,0.0"
 "3],`roll`:-0.28,`bbone_segments`:8,`bbone_scalein`:[0.94,0.7,1.34],`bbone_curveoutz`:0.14,`bbone_rollout`:0.03,`use_"
 "scale_easing`:true},{`name`:`B`,`head`:[0.32,1.49,0.03],`tail`:[0.08,1.82,-0.36],`roll`:-0.08,`parent`:`A`,`use_conn"
 "ect`:true,`bbone_segments`:5,`bbone_curveinx`:0.21,`bbone_curveinz`:-0.01,`bbone_rollin`:-0.24,`bbone_scalein`:[0.76"
 ",1.1,0.77],`bbone_curveoutx`:0.21,`bbone_curveoutz`:-0.04,`bbone_easeout`:0.0,`bbone_scaleout`:[1.15,0.94,1.24],`use"
 "_endroll_as_inroll`:true},{`name`:`C`,`head`:[0.08,1.82,-0.36],`tail`:[0.23,3.59,0.19],`roll`:-0.98,`parent`:`B`,`us"
 "e_connect`:true},{`name`:`D`,`head`:[-0.27,-0.28,-0.38],`tail`:[0.28,1.38,-0.2],`roll`:-0.14,`bbone_segments`:2,`bbo"
 "ne_scalein`:[1.1,1.24,0.62],`bbone_rollout`:-0.02,`bbone_easeout`:0.21,`use_endroll_as_inroll`:true},{`name`:`E`,`he"
 "ad`:[0.14,0.64,-0.15],`tail`:[-0.03,2.32,-0.01],`roll`:0.65,`bbone_segments`:2,`bbone_curveinz`:-0.05,`bbone_rollin`"
 ":-0.04,`bbone_scalein`:[0.62,1.39,0.79],`bbone_rollout`:0.29,`use_endroll_as_inroll`:true}]}],`objects`:[{`name`:`Lo"
 "ose`,`location`:[0.17,-0.19,0.09],`rotation_euler`:[0.16,0.01,0.67],`scale`:[0.95,0.73,1.3],`constraints`:[{`name`:`"
 "Armature`,`type`:`ARMATURE`,`use_deform_preserve_volume`:true,`targets`:[{`target`:`Rig`,`subtarget`:`B`,`weight`:0."
 "0}]}]},{`name`:`Rig`,`data`:`Arm`,`location`:[0.11,0.43,0.22],`rotation_euler`:[-0.17,-0.46,-0.38],`scale`:[1.18,1.2"
 "3,1.07],`pose`:{`bones`:[{`name`:`A`,`location`:[-0.22,0.15,0.33],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.26,0.29"
 ",0.1],`scale`:[1.09,0.94,1.17],`bbone_curveinx`:0.24,`bbone_curveinz`:0.17,`bbone_rollin`:-0.18,`bbone_scalein`:[1.3"
 "8,1.15,0.92],`bbone_curveoutx`:0.03,`bbone_curveoutz`:0.29,`bbone_rollout`:0.15,`bbone_easeout`:0.6},{`name`:`B`,`lo"
 "cation`:[0.48,-0.45,0.0],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.56,0.29,-0.39],`scale`:[0.78,0.71,0.76],`bbone_c"
 "urveinx`:-0.22,`bbone_curveinz`:0.04,`bbone_rollin`:-0.28,`bbone_rollout`:0.28},{`name`:`C`,`location`:[0.49,-0.22,-"
 "0.33],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.36,-0.51,-0.33],`scale`:[0.79,1.28,1.0]},{`name`:`D`,`location`:[-0"
 ".24,-0.05,0.09],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.64,0.53,0.6],`scale`:[1.22,1.22,1.26],`bbone_curveinx`:-0"
 ".2,`bbone_curveinz`:-0.04,`bbone_rollin`:0.09,`bbone_scalein`:[1.35,0.83,1.24],`bbone_scaleout`:[1.25,0.84,1.36]},{`"
 "name`:`E`,`location`:[-0.03,-0.33,0.28],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.53,0.2,0.33],`scale`:[0.86,0.92,1"
 ".09],`bbone_curveinz`:0.04,`bbone_scalein`:[0.64,1.21,1.18],`bbone_curveoutx`:-0.26,`bbone_curveoutz`:0.29,`bbone_sc"
 "aleout`:[1.24,0.85,1.15],`constraints`:[{`name`:`Armature`,`type`:`ARMATURE`,`influence`:0.6,`use_deform_preserve_vo"
 "lume`:true,`targets`:[{`target`:`Rig`,`subtarget`:`B`,`weight`:0.0},{`target`:`Rig`,`subtarget`:`A`,`weight`:0.6}]}]"
 "}]}}]"
 , (const blender_result[]){
 {"Rig", "C", {-0.02888, 0.80661, -0.55503, -0.24369, 0.16272, 0.59619, 0.51381, 1.52250, 0.64609, -0.15712, -0.11304, -0.46303}},
 {"Rig", "E", {0.49138, -0.80524, 0.69698, 0.23180, 0.45564, 0.66677, 0.43206, 0.41343, -0.63461, 0.03279, 0.81468, 0.23417}},
 {"Loose", "", {0.74459, -0.44662, 0.13867, 0.17000, 0.58991, 0.56560, -0.15437, -0.19000, -0.00950, 0.11630, 1.28333, 0.09000}},
 {0}}},
{"segments",
 "`fps`:24.0,`frame`:1.0,`armatures`:[{`name`:`Arm`,`bones`:[{`name`:`A`,`head`:[0.21,0.15,-0.24],`tail`:[-0.32,1.28,0"
 ".3],`roll`:0.5,`bbone_segments`:32,`bbone_rollin`:-0.26,`bbone_easein`:0.1,`bbone_curveoutz`:0.17,`bbone_rollout`:-0"
 ".15,`bbone_easeout`:0.1},{`name`:`B`,`head`:[-0.32,1.28,0.3],`tail`:[0.37,2.18,0.26],`roll`:-0.11,`parent`:`A`,`use_"
 "connect`:true,`bbone_segments`:8,`bbone_curveinx`:0.08,`bbone_easein`:1.19,`bbone_rollout`:-0.1,`bbone_easeout`:0.0,"
 "`use_endroll_as_inroll`:true},{`name`:`C`,`head`:[0.37,2.18,0.26],`tail`:[-0.08,2.92,0.33],`roll`:0.3,`parent`:`B`,`"
 "use_connect`:true},{`name`:`D`,`head`:[-0.15,-0.32,-0.28],`tail`:[-0.2,1.39,0.18],`roll`:0.46,`bbone_segments`:3,`bb"
 "one_curveinx`:0.22,`bbone_easein`:0.0,`bbone_curveoutx`:0.12,`bbone_curveoutz`:-0.13,`bbone_easeout`:0.0,`use_endrol"
 "l_as_inroll`:true},{`name`:`E`,`head`:[0.08,1.04,-0.28],`tail`:[0.22,2.49,0.25],`roll`:0.39}]}],`objects`:[{`name`:`"
 "Rider0`,`constraints`:[{`name`:`Copy Transforms`,`type`:`COPY_TRANSFORMS`,`target_space`:`LOCAL`,`target`:`Rig`,`sub"
 "target`:`B`,`use_bbone_shape`:true}]},{`name`:`Rider1`,`constraints`:[{`name`:`Copy Transforms`,`type`:`COPY_TRANSFO"
 "RMS`,`target_space`:`POSE`,`target`:`Rig`,`subtarget`:`B`,`head_tail`:0.94,`use_bbone_shape`:true}]},{`name`:`Rider2"
 "`,`constraints`:[{`name`:`Copy Transforms`,`type`:`COPY_TRANSFORMS`,`target`:`Rig`,`subtarget`:`B`,`head_tail`:1.0,`"
 "use_bbone_shape`:true}]},{`name`:`Rider3`,`constraints`:[{`name`:`Copy Location`,`type`:`COPY_LOCATION`,`target`:`Ri"
 "g`,`subtarget`:`B`,`head_tail`:0.28,`use_bbone_shape`:true}]},{`name`:`Rig`,`data`:`Arm`,`location`:[0.48,0.1,0.1],`"
 "rotation_euler`:[0.53,0.11,0.31],`scale`:[1.14,0.91,0.87],`pose`:{`bones`:[{`name`:`A`,`location`:[0.35,-0.22,0.08],"
 "`rotation_mode`:`XYZ`,`rotation_euler`:[0.52,0.36,-0.0],`scale`:[1.1,0.83,1.25],`bbone_curveinx`:0.16,`bbone_rollin`"
 ":-0.04,`bbone_scalein`:[1.29,1.01,0.95],`bbone_curveoutx`:0.24,`bbone_rollout`:-0.02},{`name`:`B`,`location`:[0.35,0"
 ".15,0.07],`rotation_mode`:`XYZ`,`rotation_euler`:[0.27,0.46,0.38],`scale`:[0.75,0.75,0.75],`bbone_curveinx`:-0.21,`b"
 "bone_curveinz`:-0.04,`bbone_rollin`:0.29,`bbone_easein`:0.9,`bbone_scalein`:[0.98,1.08,0.9],`bbone_easeout`:0.53},{`"
 "name`:`C`,`location`:[0.43,-0.39,-0.08],`rotation_mode`:`XYZ`,`rotation_euler`:[0.08,-0.27,0.55],`scale`:[1.05,1.02,"
 "0.88]},{`name`:`D`,`location`:[0.48,0.16,0.1],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.42,0.53,0.33],`bbone_curvei"
 "nx`:-0.05,`bbone_curveinz`:-0.25,`bbone_rollin`:-0.01,`bbone_easein`:0.1,`bbone_rollout`:-0.19,`bbone_scaleout`:[0.8"
 "4,1.36,1.32]},{`name`:`E`,`location`:[0.31,0.24,-0.38],`rotation_mode`:`XYZ`,`rotation_euler`:[0.08,0.43,0.41],`scal"
 "e`:[0.78,1.14,0.75]}]}}]"
 , (const blender_result[]){
 {"Rig", "C", {0.50062, -0.23208, 0.64824, 1.17280, 0.54675, -0.19301, -0.43325, 1.62555, 0.13501, 0.73094, 0.18858, 0.35683}},
 {"Rig", "E", {0.51004, -0.26202, 0.54062, 0.25081, 0.40855, 0.94054, -0.15905, 1.41211, -0.42586, 0.58849, 0.49490, -0.64119}},
 {"Rider0", "", {0.35615, -0.52514, 0.37270, 0.00000, 0.59459, 0.43061, 0.04653, 0.00000, -0.23068, 0.32333, 0.56517, -0.00000}},
 {"Rider1", "", {0.48454, 0.42108, 0.61205, 1.13440, 0.31260, 0.30207, -0.64224, 1.61150, -0.55299, 0.45113, 0.16704, 0.35414}},
 {"Rider2", "", {0.49467, -0.05488, 0.92056, 1.51028, 0.50692, -0.48707, -0.19303, 1.60542, 0.24155, 0.45952, -0.30669, 0.96275}},
 {"Rider3", "", {1.00000, 0.00000, 0.00000, 1.12129, 0.00000, 1.00000, 0.00000, 1.07371, 0.00000, 0.00000, 1.00000, 0.89553}},
 {0}}},
{"segments",
 "`fps`:24.0,`frame`:1.0,`armatures`:[{`name`:`Arm`,`bones`:[{`name`:`A`,`head`:[-0.37,0.1,-0.29],`tail`:[-0.17,1.07,-"
 "0.24],`roll`:-0.13,`bbone_segments`:32,`bbone_curveinx`:0.23,`bbone_curveinz`:0.07,`bbone_easein`:0.1,`bbone_curveou"
 "tx`:0.17,`bbone_easeout`:0.1,`use_endroll_as_inroll`:true},{`name`:`B`,`head`:[-0.12,0.94,0.17],`tail`:[-0.11,2.42,-"
 "0.24],`roll`:-0.89,`parent`:`A`,`bbone_segments`:32,`bbone_easein`:0.1,`bbone_scalein`:[1.24,0.75,0.76],`bbone_curve"
 "outx`:-0.02,`bbone_curveoutz`:0.13,`bbone_scaleout`:[1.0,0.9,0.83],`use_endroll_as_inroll`:true},{`name`:`C`,`head`:"
 "[-0.37,2.3,0.08],`tail`:[-0.02,3.54,0.07],`roll`:-0.34,`parent`:`B`,`bbone_segments`:5,`bbone_curveinx`:0.09,`bbone_"
 "curveinz`:0.1,`bbone_rollin`:-0.23,`bbone_curveoutz`:-0.26,`bbone_rollout`:0.3,`bbone_easeout`:0.0,`bbone_scaleout`:"
 "[1.05,1.26,1.02],`use_scale_easing`:true},{`name`:`D`,`head`:[-0.04,-0.32,0.03],`tail`:[-0.09,1.25,0.13],`roll`:-0.9"
 "6},{`name`:`E`,`head`:[0.01,1.03,0.05],`tail`:[0.2,2.05,0.06],`roll`:0.03,`bbone_segments`:3,`bbone_easein`:0.1,`bbo"
 "ne_curveoutx`:0.07,`bbone_curveoutz`:0.01,`bbone_easeout`:0.0,`bbone_scaleout`:[1.13,0.7,1.39]}]}],`objects`:[{`name"
 "`:`Rider0`,`constraints`:[{`name`:`Copy Transforms`,`type`:`COPY_TRANSFORMS`,`target`:`Rig`,`subtarget`:`B`,`use_bbo"
 "ne_shape`:true}]},{`name`:`Rider1`,`constraints`:[{`name`:`Copy Transforms`,`type`:`COPY_TRANSFORMS`,`target_space`:"
 "`LOCAL`,`target`:`Rig`,`subtarget`:`B`,`head_tail`:0.17,`use_bbone_shape`:true}]},{`name`:`Rider2`,`constraints`:[{`"
 "name`:`Copy Transforms`,`type`:`COPY_TRANSFORMS`,`target_space`:`LOCAL`,`target`:`Rig`,`subtarget`:`B`,`head_tail`:1"
 ".0,`use_bbone_shape`:true}]},{`name`:`Rider3`,`constraints`:[{`name`:`Copy Location`,`type`:`COPY_LOCATION`,`target_"
 "space`:`POSE`,`target`:`Rig`,`subtarget`:`B`,`head_tail`:0.37,`use_bbone_shape`:true}]},{`name`:`Rig`,`data`:`Arm`,`"
 "location`:[0.12,0.32,0.14],`rotation_euler`:[-0.03,-0.59,0.39],`scale`:[1.25,0.94,0.75],`pose`:{`bones`:[{`name`:`A`"
 ",`location`:[0.44,0.39,-0.44],`rotation_mode`:`XYZ`,`rotation_euler`:[0.5,0.29,0.17],`scale`:[0.82,0.88,1.0],`bbone_"
 "rollin`:0.26,`bbone_curveoutx`:-0.05,`bbone_curveoutz`:-0.06,`bbone_scaleout`:[0.76,0.84,1.01]},{`name`:`B`,`locatio"
 "n`:[0.09,-0.02,0.23],`rotation_mode`:`XYZ`,`rotation_euler`:[0.37,-0.46,0.13],`scale`:[0.79,1.15,1.1],`bbone_curvein"
 "x`:-0.09,`bbone_curveinz`:-0.14,`bbone_easein`:0.06,`bbone_scalein`:[1.16,0.66,0.72],`bbone_curveoutx`:0.22,`bbone_c"
 "urveoutz`:-0.11},{`name`:`C`,`location`:[0.44,-0.21,0.09],`rotation_mode`:`XYZ`,`rotation_euler`:[0.62,0.4,-0.2],`sc"
 "ale`:[1.21,0.77,0.83],`bbone_curveinz`:0.08,`bbone_rollin`:0.16,`bbone_easein`:0.02,`bbone_easeout`:0.1},{`name`:`D`"
 ",`location`:[-0.27,0.03,-0.14],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.48,0.34,-0.49],`scale`:[0.92,1.01,0.85]},{"
 "`name`:`E`,`location`:[-0.47,-0.27,-0.07],`rotation_mode`:`XYZ`,`rotation_euler`:[0.6,-0.07,0.47],`scale`:[1.15,1.15"
 ",1.15],`bbone_curveinz`:0.2,`bbone_rollin`:-0.11,`bbone_easein`:0.32,`bbone_easeout`:0.92,`bbone_scaleout`:[1.18,0.6"
 "1,1.01]}]}}]"
 , (const blender_result[]){
 {"Rig", "C", {1.03487, -0.12224, 0.11229, -0.18502, 0.19399, 0.15056, -0.82669, 1.39067, -0.06537, 0.60885, 0.16163, 0.86236}},
 {"Rig", "E", {1.10251, -0.29248, 0.14638, -0.50330, 0.32261, 0.88781, -0.65592, 0.85153, 0.05381, 0.66989, 0.93319, -0.00805}},
 {"Rider0", "", {-0.25094, 0.00364, -0.53729, 0.10340, 0.33325, 0.94236, -0.07477, 1.10958, 0.77116, -0.23837, -0.26418, 0.56028}},
 {"Rider1", "", {0.97914, -0.22804, -0.24719, 0.04382, 0.04146, 1.07038, -0.23489, 0.19879, 0.44961, 0.35099, 0.55904, 0.24504}},
 {"Rider2", "", {0.60274, -0.55573, -0.34500, -0.40460, 0.31958, 0.97724, -0.34628, 1.57597, 0.41441, 0.19114, 0.77114, 0.80228}},
 {"Rider3", "", {1.00000, 0.00000, 0.00000, 0.17828, 0.00000, 1.00000, 0.00000, 1.17194, 0.00000, 0.00000, 1.00000, 0.39975}},
 {0}}},
{"handles",
 "`fps`:24.0,`frame`:1.0,`armatures`:[{`name`:`Arm`,`bones`:[{`name`:`A`,`head`:[-0.16,0.29,-0.34],`tail`:[-0.26,0.95,"
 "-0.26],`roll`:0.14},{`name`:`B`,`head`:[-0.26,0.95,-0.26],`tail`:[-0.04,1.85,-0.16],`roll`:0.06,`parent`:`A`,`use_co"
 "nnect`:true,`bbone_segments`:3,`bbone_curveinz`:0.22,`bbone_easein`:0.0,`bbone_scalein`:[0.75,1.2,0.77],`bbone_curve"
 "outx`:0.03,`bbone_curveoutz`:0.26,`bbone_handle_type_start`:`RELATIVE`,`bbone_custom_handle_start`:`D`,`bbone_handle"
 "_use_ease_start`:true,`bbone_handle_type_end`:`RELATIVE`,`bbone_custom_handle_end`:`C`,`bbone_handle_use_scale_end`:"
 "[true,false,false],`use_endroll_as_inroll`:true,`use_scale_easing`:true},{`name`:`C`,`head`:[-0.04,1.85,-0.16],`tail"
 "`:[0.12,3.18,-0.36],`roll`:-0.12,`parent`:`B`,`use_connect`:true,`bbone_segments`:2,`bbone_curveinx`:0.2,`bbone_ease"
 "in`:0.0,`bbone_scalein`:[0.92,0.83,0.67],`bbone_rollout`:-0.18,`bbone_easeout`:0.0,`use_scale_easing`:true},{`name`:"
 "`D`,`head`:[0.39,0.27,0.26],`tail`:[0.38,1.23,0.13],`roll`:0.69},{`name`:`E`,`head`:[0.33,0.67,-0.17],`tail`:[0.22,2"
 ".49,0.12],`roll`:-0.98,`bbone_segments`:8,`bbone_rollin`:0.27,`bbone_easein`:0.0,`bbone_scalein`:[1.37,0.65,1.33],`b"
 "bone_curveoutx`:0.22,`bbone_rollout`:-0.06,`bbone_scaleout`:[0.78,0.94,1.3],`use_endroll_as_inroll`:true}]}],`object"
 "s`:[{`name`:`Rider0`,`constraints`:[{`name`:`Copy Transforms`,`type`:`COPY_TRANSFORMS`,`target_space`:`POSE`,`target"
 "`:`Rig`,`subtarget`:`B`,`use_bbone_shape`:true}]},{`name`:`Rider1`,`constraints`:[{`name`:`Copy Transforms`,`type`:`"
 "COPY_TRANSFORMS`,`target`:`Rig`,`subtarget`:`B`,`head_tail`:0.57,`use_bbone_shape`:true}]},{`name`:`Rider2`,`constra"
 "ints`:[{`name`:`Copy Transforms`,`type`:`COPY_TRANSFORMS`,`target_space`:`LOCAL`,`target`:`Rig`,`subtarget`:`B`,`hea"
 "d_tail`:1.0,`use_bbone_shape`:true}]},{`name`:`Rider3`,`constraints`:[{`name`:`Copy Location`,`type`:`COPY_LOCATION`"
 ",`target_space`:`POSE`,`target`:`Rig`,`subtarget`:`B`,`head_tail`:0.5,`use_bbone_shape`:true}]},{`name`:`Rig`,`data`"
 ":`Arm`,`location`:[0.12,-0.01,0.32],`rotation_euler`:[-0.17,-0.41,0.21],`scale`:[1.16,0.95,1.26],`pose`:{`bones`:[{`"
 "name`:`A`,`location`:[0.2,0.48,0.15],`rotation_mode`:`XYZ`,`rotation_euler`:[0.67,0.5,-0.18],`scale`:[1.18,1.23,1.15"
 "]},{`name`:`B`,`location`:[0.09,0.39,0.01],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.66,0.34,0.21],`scale`:[0.78,0."
 "82,0.99],`bbone_curveinx`:0.04,`bbone_rollin`:-0.19,`bbone_curveoutz`:0.23},{`name`:`C`,`location`:[-0.08,-0.11,-0.2"
 "],`rotation_mode`:`XYZ`,`rotation_euler`:[0.06,-0.39,0.44],`scale`:[0.95,1.27,0.75],`bbone_curveinx`:-0.12,`bbone_ro"
 "llin`:0.08,`bbone_scalein`:[0.82,1.37,1.15]},{`name`:`D`,`location`:[0.39,0.17,-0.04],`rotation_mode`:`XYZ`,`rotatio"
 "n_euler`:[-0.49,0.47,-0.14],`scale`:[1.03,1.03,1.03]},{`name`:`E`,`location`:[0.34,0.45,0.14],`rotation_mode`:`XYZ`,"
 "`rotation_euler`:[0.3,-0.15,-0.15],`scale`:[1.14,1.0,1.28],`bbone_curveinz`:0.22,`bbone_curveoutx`:-0.21,`bbone_ease"
 "out`:1.0}]}}]"
 , (const blender_result[]){
 {"Rig", "C", {0.76950, -0.59966, 0.41516, 0.38864, 0.54168, 0.98830, -0.12890, 2.28168, -0.12935, 0.44235, 0.70940, 0.45821}},
 {"Rig", "E", {0.49333, -0.24266, -1.11135, 0.37787, -0.29779, 0.88803, -0.48433, 1.06136, 0.98364, 0.39055, 0.41076, 0.25690}},
 {"Rider0", "", {0.24887, 0.87101, -0.28081, 0.31443, -0.30348, -0.09038, -0.79246, 1.37715, -0.57731, 0.45665, 0.28217, 0.30662}},
 {"Rider1", "", {0.89424, -0.26439, 0.22611, 0.19578, 0.17131, 0.87848, 0.30588, 1.92211, -0.27489, -0.12156, 1.25023, 0.82402}},
 {"Rider2", "", {0.50376, -0.48247, -0.44213, -0.27865, 0.33755, -0.12877, 0.85515, 0.55783, -0.42125, -0.66612, 0.17744, -0.44169}},
 {"Rider3", "", {1.00000, 0.00000, 0.00000, 0.55103, 0.00000, 1.00000, 0.00000, 1.81945, 0.00000, 0.00000, 1.00000, 0.45768}},
 {0}}},
{"handles",
 "`fps`:24.0,`frame`:1.0,`armatures`:[{`name`:`Arm`,`bones`:[{`name`:`A`,`head`:[-0.39,0.02,0.08],`tail`:[0.34,0.99,0."
 "16],`roll`:0.1,`bbone_segments`:3,`bbone_curveinx`:-0.11,`bbone_scalein`:[0.77,0.8,0.81],`bbone_curveoutx`:0.27,`bbo"
 "ne_rollout`:0.09,`bbone_easeout`:0.1,`bbone_scaleout`:[0.81,0.95,0.85],`use_endroll_as_inroll`:true},{`name`:`B`,`he"
 "ad`:[0.34,0.99,0.16],`tail`:[-0.33,2.22,0.11],`roll`:-0.49,`parent`:`A`,`use_connect`:true,`bbone_segments`:8,`bbone"
 "_curveinx`:0.29,`bbone_rollin`:-0.08,`bbone_easein`:0.0,`bbone_scaleout`:[1.33,1.02,1.21],`bbone_custom_handle_start"
 "`:`D`,`bbone_handle_use_ease_start`:true,`bbone_handle_type_end`:`TANGENT`,`bbone_custom_handle_end`:`C`,`bbone_hand"
 "le_use_scale_end`:[true,false,false],`bbone_handle_use_ease_end`:true,`use_endroll_as_inroll`:true,`use_scale_easing"
 "`:true},{`name`:`C`,`head`:[0.19,2.29,0.12],`tail`:[-0.25,3.12,-0.34],`parent`:`B`,`bbone_segments`:32,`bbone_curvei"
 "nz`:0.04,`bbone_scalein`:[1.11,0.88,1.2],`bbone_curveoutx`:0.11,`bbone_rollout`:0.17,`use_scale_easing`:true},{`name"
 "`:`D`,`head`:[-0.15,-0.02,0.13],`tail`:[0.3,0.9,0.22],`roll`:-0.08,`bbone_segments`:32,`bbone_rollin`:0.17,`bbone_ea"
 "sein`:0.0,`bbone_scalein`:[0.92,0.88,1.04],`bbone_curveoutx`:0.16,`bbone_curveoutz`:0.1,`bbone_easeout`:0.0,`bbone_s"
 "caleout`:[0.81,1.32,0.81]},{`name`:`E`,`head`:[0.03,0.9,0.07],`tail`:[-0.04,2.47,-0.14],`roll`:0.89}]}],`objects`:[{"
 "`name`:`Rider0`,`constraints`:[{`name`:`Copy Transforms`,`type`:`COPY_TRANSFORMS`,`target_space`:`LOCAL`,`target`:`R"
 "ig`,`subtarget`:`B`,`use_bbone_shape`:true}]},{`name`:`Rider1`,`constraints`:[{`name`:`Copy Transforms`,`type`:`COPY"
 "_TRANSFORMS`,`target_space`:`POSE`,`target`:`Rig`,`subtarget`:`B`,`head_tail`:0.79,`use_bbone_shape`:true}]},{`name`"
 ":`Rider2`,`constraints`:[{`name`:`Copy Transforms`,`type`:`COPY_TRANSFORMS`,`target`:`Rig`,`subtarget`:`B`,`head_tai"
 "l`:1.0,`use_bbone_shape`:true}]},{`name`:`Rider3`,`constraints`:[{`name`:`Copy Location`,`type`:`COPY_LOCATION`,`tar"
 "get_space`:`POSE`,`target`:`Rig`,`subtarget`:`B`,`head_tail`:0.29,`use_bbone_shape`:true}]},{`name`:`Rig`,`data`:`Ar"
 "m`,`location`:[-0.09,-0.24,0.2],`rotation_euler`:[-0.12,-0.36,-0.39],`scale`:[0.85,0.95,0.72],`pose`:{`bones`:[{`nam"
 "e`:`A`,`location`:[0.06,-0.43,-0.39],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.35,-0.52,0.13],`scale`:[1.06,0.88,1."
 "22],`bbone_curveinz`:0.1,`bbone_scalein`:[1.0,1.22,1.31],`bbone_curveoutx`:-0.17,`bbone_rollout`:0.24,`bbone_easeout"
 "`:0.97,`bbone_scaleout`:[0.68,0.8,1.0]},{`name`:`B`,`location`:[0.18,0.38,0.18],`rotation_mode`:`XYZ`,`rotation_eule"
 "r`:[0.54,-0.4,0.21],`scale`:[0.78,1.1,1.22],`bbone_scalein`:[0.72,1.3,1.08],`bbone_scaleout`:[1.31,0.84,1.16]},{`nam"
 "e`:`C`,`location`:[-0.37,0.38,0.27],`rotation_mode`:`XYZ`,`rotation_euler`:[0.47,0.17,0.59],`scale`:[0.86,1.02,1.13]"
 ",`bbone_curveinz`:-0.09,`bbone_rollin`:0.26,`bbone_easein`:0.1,`bbone_curveoutz`:-0.18},{`name`:`D`,`location`:[-0.1"
 "8,0.11,0.34],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.68,0.68,0.49],`scale`:[0.94,0.94,0.94],`bbone_curveinx`:0.28"
 ",`bbone_easein`:0.1,`bbone_scalein`:[1.3,1.34,0.6],`bbone_rollout`:-0.1,`bbone_easeout`:0.1},{`name`:`E`,`location`:"
 "[-0.13,-0.27,0.07],`rotation_mode`:`XYZ`,`rotation_euler`:[0.05,-0.33,0.17],`scale`:[0.95,0.95,0.95]}]}}]"
 , (const blender_result[]){
 {"Rig", "C", {0.02478, -1.11935, -0.22923, -1.69283, 0.62019, 0.21192, 0.50012, 1.48055, -0.69011, -0.05022, 1.17265, -0.93195}},
 {"Rig", "E", {0.79070, -0.11726, 0.51337, 0.01409, 0.12023, 0.94188, 0.02994, 0.65065, -0.51268, 0.04005, 0.79878, 0.24964}},
 {"Rider0", "", {0.23592, 0.98368, -0.15752, 0.00000, -0.35719, 0.20966, -0.99191, 0.00000, -0.36963, 0.42523, 0.85345, 0.00000}},
 {"Rider1", "", {0.20574, -1.06774, -0.28947, -1.12905, 0.84122, 0.29499, 0.82497, 1.14535, -0.37393, -0.28429, 1.78238, -0.94598}},
 {"Rider2", "", {0.50876, -0.72069, -0.01360, -0.44622, 0.65954, 0.50506, 1.19408, 1.04991, -0.50137, -0.38649, 1.07925, -1.01776}},
 {"Rider3", "", {1.00000, 0.00000, 0.00000, -0.38850, 0.00000, 1.00000, 0.00000, 0.87211, 0.00000, 0.00000, 1.00000, -0.67882}},
 {0}}},
{"skin",
 "`fps`:24.0,`frame`:1.0,`meshes`:[{`name`:`Mesh`,`positions`:[[-0.08,0.0,0.21],[0.15,0.4,0.16],[-0.3,0.8,0.01],[-0.05"
 ",1.2,0.38],[0.05,1.6,-0.08],[-0.15,2.0,0.02],[0.23,2.4,-0.29],[0.03,2.8,0.33]],`vertex_groups`:[{`name`:`A`,`weights"
 "`:[0.44,0.72,0,0.15,0.85,0.16,0.43,0]},{`name`:`B`,`weights`:[0.96,0.76,0,0.45,0.64,0,0.34,0.42]},{`name`:`C`,`weigh"
 "ts`:[0,0.71,0.68,0.73,0,0.71,0.26,0.69]},{`name`:`Mask`,`weights`:[0.35,0,0.41,0.7,0.74,0.89,0,0.62]}]}],`armatures`"
 ":[{`name`:`Arm`,`bones`:[{`name`:`A`,`head`:[0.01,-0.33,0.02],`tail`:[0.23,0.95,-0.19],`roll`:0.26},{`name`:`B`,`hea"
 "d`:[0.23,0.95,-0.19],`tail`:[-0.02,2.42,0.27],`roll`:-0.21,`parent`:`A`,`use_connect`:true,`bbone_segments`:8,`bbone"
 "_curveinz`:-0.02,`bbone_scalein`:[1.22,1.03,0.66],`bbone_rollout`:0.3,`use_endroll_as_inroll`:true},{`name`:`C`,`hea"
 "d`:[-0.02,2.42,0.27],`tail`:[0.22,3.56,0.24],`roll`:-0.94,`parent`:`B`,`use_connect`:true,`bbone_segments`:2,`bbone_"
 "curveinz`:0.3,`bbone_rollin`:0.13,`bbone_easein`:0.0,`bbone_scalein`:[0.65,1.28,0.62],`bbone_curveoutz`:0.21,`bbone_"
 "rollout`:0.08,`bbone_easeout`:0.1,`use_endroll_as_inroll`:true},{`name`:`D`,`head`:[-0.04,0.14,0.09],`tail`:[0.32,0."
 "93,0.16],`roll`:-0.44,`bbone_segments`:5,`bbone_curveinx`:0.27,`bbone_easein`:0.75,`bbone_scalein`:[0.9,1.07,1.05],`"
 "bbone_curveoutx`:0.25,`bbone_curveoutz`:0.23,`bbone_scaleout`:[1.08,1.08,1.22],`use_scale_easing`:true},{`name`:`E`,"
 "`head`:[0.2,0.93,-0.35],`tail`:[-0.02,2.23,-0.37],`roll`:-0.88,`bbone_segments`:32,`bbone_curveinx`:0.16,`bbone_roll"
 "in`:0.04,`bbone_easein`:0.08,`bbone_scaleout`:[1.21,0.64,0.94],`use_endroll_as_inroll`:true}]}],`objects`:[{`name`:`"
 "Rig`,`data`:`Arm`,`location`:[-0.46,0.16,-0.48],`rotation_euler`:[-0.2,0.35,0.44],`scale`:[0.82,0.82,0.82],`pose`:{`"
 "bones`:[{`name`:`A`,`location`:[-0.05,-0.25,-0.5],`rotation_mode`:`XYZ`,`rotation_euler`:[0.17,0.65,-0.26],`scale`:["
 "1.1,0.88,0.99]},{`name`:`B`,`location`:[0.41,-0.16,-0.07],`rotation_mode`:`XYZ`,`rotation_euler`:[0.1,-0.3,0.6],`sca"
 "le`:[0.99,0.77,1.09],`bbone_curveinx`:0.17,`bbone_scalein`:[1.03,1.07,1.18]},{`name`:`C`,`location`:[-0.18,-0.5,0.34"
 "],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.68,-0.23,-0.5],`scale`:[0.92,0.94,0.86],`bbone_curveinx`:0.26,`bbone_cu"
 "rveinz`:0.07,`bbone_rollin`:-0.17,`bbone_easein`:0.1,`bbone_curveoutx`:0.01,`bbone_curveoutz`:-0.1,`bbone_rollout`:0"
 ".15,`bbone_scaleout`:[0.78,1.02,0.64]},{`name`:`D`,`location`:[-0.26,0.01,0.07],`rotation_mode`:`XYZ`,`rotation_eule"
 "r`:[-0.34,-0.57,0.59],`scale`:[0.91,0.91,0.91],`bbone_scalein`:[1.02,1.05,0.93],`bbone_curveoutx`:0.15,`bbone_curveo"
 "utz`:0.16,`bbone_rollout`:-0.28},{`name`:`E`,`location`:[0.3,-0.47,0.07],`rotation_mode`:`XYZ`,`rotation_euler`:[0.4"
 "6,-0.11,-0.49],`scale`:[1.19,1.11,1.18],`bbone_curveoutz`:-0.25,`bbone_scaleout`:[1.14,1.18,1.35]}]}},{`name`:`Skin`"
 ",`data`:`Mesh`,`location`:[0.25,0.38,-0.32],`rotation_euler`:[0.57,-0.09,0.05],`scale`:[1.29,1.18,1.24],`modifiers`:"
 "[{`name`:`Armature`,`type`:`ARMATURE`,`object`:`Rig`}]}]"
 , (const blender_result[]){
 {"Rig", "C", {0.20093, 0.81694, -0.33503, 0.12149, -0.65865, 0.25356, 0.29443, 1.26117, 0.62207, 0.10550, 0.63274, 0.30848}},
 {"Rig", "E", {0.64810, -0.25961, -0.95039, 0.41333, -0.44119, 0.88163, -0.56799, 0.49371, 0.89522, 0.62244, 0.40811, -0.06726}},
 {"Skin", "", {1.28317, -0.10681, -0.06027, 0.25000, 0.06421, 0.98934, -0.67300, 0.38000, 0.11594, 0.63419, 1.03973, -0.32000}},
 {"Skin", NULL, {-0.18664, -0.73528, 0.16026, -0.44712, -0.46817, 0.13200, -1.57380, 0.24295, 0.16600, -0.48767, 0.24416, 0.54438, 0.75268, 0.47387, 0.05625, -0.54639, 0.17583, 0.65105, 0.68675, 0.51195, 0.29811, -0.22225, 0.55312, 1.51020}},
 {0}}},
{"skin",
 "`fps`:24.0,`frame`:1.0,`meshes`:[{`name`:`Mesh`,`positions`:[[0.2,0.0,-0.13],[-0.11,0.4,0.32],[-0.17,0.8,0.17],[0.1,"
 "1.2,-0.26],[-0.27,1.6,0.03],[-0.27,2.0,0.03],[0.2,2.4,0.09],[0.13,2.8,0.26]],`vertex_groups`:[{`name`:`A`,`weights`:"
 "[0.37,0.75,0,0,0.57,0.18,0.84,0.7]},{`name`:`B`,`weights`:[0,0.54,0.1,0.63,0.22,0.26,0,0.13]},{`name`:`C`,`weights`:"
 "[0.45,0,0,0.25,0.18,0.55,0.67,0.82]},{`name`:`Mask`,`weights`:[0.35,0.43,0,0.37,0,0.54,0.33,0.48]}]}],`armatures`:[{"
 "`name`:`Arm`,`bones`:[{`name`:`A`,`head`:[0.09,0.36,-0.01],`tail`:[-0.37,1.13,0.39],`roll`:-0.84},{`name`:`B`,`head`"
 ":[-0.37,1.13,0.39],`tail`:[-0.35,1.94,-0.1],`roll`:0.93,`parent`:`A`,`use_connect`:true,`bbone_segments`:32,`bbone_r"
 "ollin`:0.1,`bbone_scalein`:[1.35,1.21,1.35],`bbone_curveoutx`:0.11,`use_endroll_as_inroll`:true},{`name`:`C`,`head`:"
 "[-0.35,1.94,-0.1],`tail`:[0.12,3.4,0.25],`roll`:-0.48,`parent`:`B`,`use_connect`:true},{`name`:`D`,`head`:[0.34,-0.0"
 "8,-0.14],`tail`:[-0.29,0.97,-0.26],`roll`:0.49,`bbone_segments`:32,`bbone_curveinx`:0.2,`bbone_curveinz`:0.09,`bbone"
 "_rollin`:0.24,`bbone_easein`:0.12,`bbone_curveoutx`:0.21,`bbone_easeout`:0.1,`bbone_scaleout`:[0.81,1.23,0.7],`use_s"
 "cale_easing`:true},{`name`:`E`,`head`:[0.19,0.97,0.32],`tail`:[-0.17,2.17,-0.01],`roll`:-0.18,`bbone_segments`:2,`bb"
 "one_curveinz`:-0.18,`bbone_easein`:0.1,`bbone_scalein`:[0.71,0.75,0.69],`bbone_curveoutx`:0.14,`bbone_curveoutz`:0.2"
 "2,`use_endroll_as_inroll`:true,`use_scale_easing`:true}]}],`objects`:[{`name`:`Rig`,`data`:`Arm`,`location`:[-0.29,-"
 "0.45,0.25],`rotation_euler`:[0.5,-0.56,-0.04],`scale`:[1.07,0.9,0.78],`pose`:{`bones`:[{`name`:`A`,`location`:[0.05,"
 "0.41,-0.16],`rotation_mode`:`XYZ`,`rotation_euler`:[0.4,0.38,0.43],`scale`:[1.26,0.76,1.22]},{`name`:`B`,`location`:"
 "[0.01,-0.19,0.31],`rotation_mode`:`XYZ`,`rotation_euler`:[0.25,-0.08,-0.3],`scale`:[1.0,0.83,1.28],`bbone_curveinx`:"
 "-0.02,`bbone_curveinz`:-0.22,`bbone_scalein`:[1.12,1.33,1.19],`bbone_easeout`:0.35},{`name`:`C`,`location`:[0.15,-0."
 "05,0.17],`rotation_mode`:`XYZ`,`rotation_euler`:[0.28,-0.52,-0.15],`scale`:[1.13,1.29,0.72]},{`name`:`D`,`location`:"
 "[0.16,0.27,0.02],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.42,-0.37,-0.63],`scale`:[0.74,1.28,1.05],`bbone_curveinx"
 "`:0.2,`bbone_curveinz`:0.08,`bbone_rollin`:-0.02,`bbone_easein`:0.1},{`name`:`E`,`location`:[-0.3,-0.28,0.44],`rotat"
 "ion_mode`:`XYZ`,`rotation_euler`:[-0.06,0.36,0.07],`scale`:[1.16,1.2,0.79],`bbone_rollin`:0.12,`bbone_scalein`:[1.34"
 ",1.02,1.24],`bbone_curveoutz`:0.16,`bbone_easeout`:0.1,`bbone_scaleout`:[1.24,1.11,0.93]}]}},{`name`:`Skin`,`data`:`"
 "Mesh`,`location`:[0.28,0.07,0.39],`rotation_euler`:[-0.68,-0.57,0.52],`scale`:[1.22,0.74,0.93],`modifiers`:[{`name`:"
 "`Armature`,`type`:`ARMATURE`,`object`:`Rig`}]}]"
 , (const blender_result[]){
 {"Rig", "C", {0.66413, 0.16693, -0.67727, -0.67215, 0.14976, 1.39790, -0.42459, 1.75990, 1.27437, 0.45260, 0.11595, -0.32370}},
 {"Rig", "E", {1.07955, -0.41981, 0.08474, -0.10507, 0.33371, 1.05680, 0.29734, 0.70333, -0.26232, -0.38330, 0.72699, 0.77147}},
 {"Skin", "", {0.89135, -0.06800, -0.62921, 0.28000, 0.51036, 0.62411, 0.31358, 0.07000, 0.65835, -0.39174, 0.60881, 0.39000}},
 {"Skin", NULL, {0.08020, -0.03454, 0.62091, 0.00485, 0.57020, 0.23710, 0.58877, 0.18769, -0.30271, 1.22926, 0.43559, -0.21972, -0.40678, 1.61268, -0.11510, -0.07636, 1.56566, -0.17587, -0.27736, 2.58066, 0.14072, -0.11736, 2.76078, 0.15237}},
 {0}}},
{"skin_with_volume",
 "`fps`:24.0,`frame`:1.0,`meshes`:[{`name`:`Mesh`,`positions`:[[0.22,0.0,0.15],[0.36,0.4,0.27],[-0.19,0.8,0.18],[-0.17"
 ",1.2,-0.18],[0.13,1.6,0.07],[0.12,2.0,0.02],[0.02,2.4,0.31],[-0.04,2.8,-0.25]],`vertex_groups`:[{`name`:`A`,`weights"
 "`:[0.61,0,0.64,0,0.33,0.6,0.77,0.44]},{`name`:`B`,`weights`:[0.58,0,0.39,0,0.13,0.88,0.43,0.15]},{`name`:`C`,`weight"
 "s`:[0.95,0.59,0.97,0,0.39,0.95,0,0.22]},{`name`:`Mask`,`weights`:[0.62,0.8,0.23,0.52,0.27,0,0,0.34]}]}],`armatures`:"
 "[{`name`:`Arm`,`bones`:[{`name`:`A`,`head`:[-0.22,0.3,0.28],`tail`:[-0.3,1.1,0.16],`roll`:0.85},{`name`:`B`,`head`:["
 "-0.1,1.31,0.02],`tail`:[-0.05,1.82,-0.2],`roll`:-0.26,`parent`:`A`,`bbone_segments`:5,`bbone_easein`:0.92,`bbone_sca"
 "lein`:[0.68,1.29,1.24],`bbone_curveoutx`:-0.08,`bbone_curveoutz`:-0.22,`bbone_easeout`:0.1,`bbone_scaleout`:[0.92,1."
 "0,1.29],`use_endroll_as_inroll`:true,`use_scale_easing`:true},{`name`:`C`,`head`:[-0.05,1.82,-0.2],`tail`:[-0.2,3.04"
 ",-0.03],`roll`:-0.24,`parent`:`B`,`use_connect`:true,`bbone_segments`:3,`bbone_curveinz`:0.28,`bbone_curveoutz`:0.04"
 ",`bbone_rollout`:-0.04,`bbone_easeout`:0.6,`bbone_scaleout`:[0.75,1.39,1.09],`use_endroll_as_inroll`:true,`use_scale"
 "_easing`:true},{`name`:`D`,`head`:[-0.18,0.25,-0.08],`tail`:[-0.16,1.59,0.39],`roll`:-0.19,`bbone_segments`:8,`bbone"
 "_curveinz`:-0.27,`bbone_scalein`:[1.14,0.83,0.76],`bbone_curveoutx`:-0.24,`bbone_easeout`:0.65,`bbone_scaleout`:[0.6"
 "6,1.12,1.16],`use_endroll_as_inroll`:true},{`name`:`E`,`head`:[0.32,1.06,0.14],`tail`:[0.32,1.81,-0.03],`roll`:-0.54"
 ",`bbone_segments`:2,`bbone_curveinx`:-0.17,`bbone_rollin`:0.19,`bbone_easein`:0.91,`bbone_curveoutz`:-0.27,`bbone_ea"
 "seout`:0.78,`use_endroll_as_inroll`:true,`use_scale_easing`:true}]}],`objects`:[{`name`:`Rig`,`data`:`Arm`,`location"
 "`:[0.32,-0.23,0.1],`rotation_euler`:[-0.21,0.19,0.48],`scale`:[1.12,1.12,1.05],`pose`:{`bones`:[{`name`:`A`,`locatio"
 "n`:[-0.03,-0.06,-0.47],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.04,0.02,0.7],`scale`:[0.85,0.88,0.9]},{`name`:`B`,"
 "`location`:[-0.08,-0.48,0.35],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.09,0.43,-0.57],`scale`:[1.02,0.7,1.11],`bbo"
 "ne_easein`:0.44,`bbone_rollout`:0.02},{`name`:`C`,`location`:[0.31,0.04,0.35],`rotation_mode`:`XYZ`,`rotation_euler`"
 ":[-0.35,0.32,-0.51],`scale`:[0.84,0.84,0.84],`bbone_rollin`:-0.2,`bbone_curveoutz`:0.3,`bbone_rollout`:-0.27},{`name"
 "`:`D`,`location`:[-0.43,0.47,-0.18],`rotation_mode`:`XYZ`,`rotation_euler`:[0.7,0.68,0.42],`scale`:[0.84,0.88,0.99],"
 "`bbone_rollin`:-0.02,`bbone_curveoutx`:-0.27,`bbone_scaleout`:[1.2,1.16,1.02]},{`name`:`E`,`location`:[-0.05,0.34,-0"
 ".39],`rotation_mode`:`XYZ`,`rotation_euler`:[0.52,-0.1,-0.26],`scale`:[0.84,0.98,1.13],`bbone_curveinz`:0.01,`bbone_"
 "rollin`:-0.09,`bbone_scalein`:[0.81,1.0,0.98],`bbone_curveoutx`:0.15,`bbone_rollout`:0.01,`bbone_easeout`:0.1,`bbone"
 "_scaleout`:[0.7,1.38,0.74]}]}},{`name`:`Skin`,`data`:`Mesh`,`location`:[0.18,-0.16,0.17],`rotation_euler`:[-0.68,-0."
 "26,0.52],`scale`:[1.18,0.73,1.05],`modifiers`:[{`name`:`Armature`,`type`:`ARMATURE`,`object`:`Rig`,`use_deform_prese"
 "rve_volume`:true}]}]"
 , (const blender_result[]){
 {"Rig", "C", {0.48731, 0.32663, 0.48431, -0.81394, -0.09322, 0.42339, -0.29014, 0.86904, -0.56599, 0.17279, 0.54866, 0.51975}},
 {"Rig", "E", {0.64967, -0.10187, -0.70661, 0.47763, -0.10185, 0.92511, -0.34679, 1.31196, 0.52265, 0.30691, 0.81076, -0.28646}},
 {"Skin", "", {0.98961, -0.17964, -0.51021, 0.18000, 0.56661, 0.55123, 0.46867, -0.16000, 0.30336, -0.44359, 0.78901, 0.17000}},
 {"Skin", NULL, {-0.68884, -0.69691, 0.28898, -0.64151, -0.79704, 0.60518, -0.90118, -0.22839, 0.64568, -0.17000, 1.20000, -0.18000, -0.68078, 0.49624, 0.53975, -0.69326, 0.65067, 0.54231, -0.64955, 1.29515, 0.98311, -0.85143, 1.69858, 0.74054}},
 {0}}},
{"skin_with_volume",
 "`fps`:24.0,`frame`:1.0,`meshes`:[{`name`:`Mesh`,`positions`:[[0.2,0.0,-0.08],[-0.03,0.4,-0.33],[0.1,0.8,-0.11],[-0.0"
 "8,1.2,-0.22],[-0.07,1.6,0.36],[0.39,2.0,-0.05],[0.35,2.4,0.05],[-0.19,2.8,0.15]],`vertex_groups`:[{`name`:`A`,`weigh"
 "ts`:[0.29,0.95,0.8,0.58,0,0.12,0,0.18]},{`name`:`B`,`weights`:[0.93,0.18,0,0.34,0,0.69,0.77,0.2]},{`name`:`C`,`weigh"
 "ts`:[0.49,0.22,0.99,0.83,0.58,0,0,0.26]},{`name`:`Mask`,`weights`:[0.36,0.3,0,0.41,0.33,0.15,0,0.95]}]}],`armatures`"
 ":[{`name`:`Arm`,`bones`:[{`name`:`A`,`head`:[-0.06,0.27,-0.08],`tail`:[-0.16,1.09,0.37],`roll`:0.32,`bbone_segments`"
 ":2,`bbone_curveinx`:0.05,`bbone_curveinz`:-0.3,`bbone_rollin`:0.07,`bbone_easein`:0.99,`bbone_scalein`:[0.82,0.79,0."
 "98],`bbone_curveoutx`:-0.22,`bbone_rollout`:-0.26,`bbone_easeout`:0.1,`use_endroll_as_inroll`:true,`use_scale_easing"
 "`:true},{`name`:`B`,`head`:[0.13,0.98,-0.03],`tail`:[-0.01,1.87,-0.14],`roll`:-0.36,`parent`:`A`,`bbone_segments`:32"
 ",`bbone_rollin`:0.28,`bbone_curveoutx`:-0.15,`bbone_curveoutz`:0.06,`use_scale_easing`:true},{`name`:`C`,`head`:[-0."
 "01,1.87,-0.14],`tail`:[-0.23,3.04,0.24],`roll`:-0.2,`parent`:`B`,`use_connect`:true},{`name`:`D`,`head`:[-0.33,0.21,"
 "-0.02],`tail`:[-0.31,1.5,-0.06],`roll`:0.02,`bbone_segments`:5,`bbone_easein`:0.1,`bbone_curveoutz`:0.25,`bbone_scal"
 "eout`:[0.83,1.15,1.36],`use_endroll_as_inroll`:true},{`name`:`E`,`head`:[0.11,1.19,0.03],`tail`:[0.07,2.04,0.32],`ro"
 "ll`:0.36,`bbone_segments`:5,`bbone_curveinz`:0.12,`bbone_rollin`:-0.05,`bbone_easein`:0.1,`bbone_scalein`:[0.83,1.4,"
 "0.73],`bbone_curveoutz`:-0.11,`bbone_rollout`:0.23,`bbone_scaleout`:[1.36,1.28,0.63]}]}],`objects`:[{`name`:`Rig`,`d"
 "ata`:`Arm`,`location`:[0.34,-0.07,-0.27],`rotation_euler`:[-0.12,-0.0,0.06],`scale`:[0.98,0.72,0.72],`pose`:{`bones`"
 ":[{`name`:`A`,`location`:[0.35,-0.17,-0.07],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.21,0.27,0.55],`scale`:[1.06,0"
 ".99,0.94],`bbone_curveinx`:0.06,`bbone_curveinz`:0.04,`bbone_scalein`:[1.27,0.98,1.27],`bbone_scaleout`:[0.96,1.25,1"
 ".33]},{`name`:`B`,`location`:[-0.05,-0.14,-0.27],`rotation_mode`:`XYZ`,`rotation_euler`:[0.58,-0.63,0.44],`scale`:[0"
 ".79,0.79,0.79],`bbone_curveinx`:0.23,`bbone_scalein`:[0.75,1.26,0.89],`bbone_curveoutz`:-0.08,`bbone_rollout`:-0.16}"
 ",{`name`:`C`,`location`:[-0.21,-0.48,-0.28],`rotation_mode`:`XYZ`,`rotation_euler`:[0.14,0.57,-0.56],`scale`:[1.08,1"
 ".08,1.08]},{`name`:`D`,`location`:[0.34,-0.06,0.03],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.18,-0.64,0.44],`scale"
 "`:[0.96,0.96,0.96],`bbone_scalein`:[1.12,0.79,1.24],`bbone_curveoutx`:-0.22,`bbone_rollout`:-0.02},{`name`:`E`,`loca"
 "tion`:[0.01,-0.06,-0.16],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.29,0.32,0.12],`scale`:[1.15,1.23,0.78],`bbone_ea"
 "sein`:0.29,`bbone_scalein`:[1.32,1.4,1.4],`bbone_rollout`:-0.24}]}},{`name`:`Skin`,`data`:`Mesh`,`location`:[0.21,-0"
 ".33,0.08],`rotation_euler`:[0.01,0.59,-0.69],`scale`:[0.92,0.78,1.11],`modifiers`:[{`name`:`Armature`,`type`:`ARMATU"
 "RE`,`vertex_group`:`Mask`,`object`:`Rig`,`use_deform_preserve_volume`:true}]}]"
 , (const blender_result[]){
 {"Rig", "C", {0.14184, -0.59644, 0.60626, -0.52422, 0.87220, 0.10953, -0.01049, 0.73654, -0.07866, 0.59700, 0.54384, -0.53860}},
 {"Rig", "E", {0.87483, -0.40524, 0.43621, 0.06458, 0.39539, 1.15046, 0.06501, 1.18062, -0.63312, 0.15852, 0.64335, -0.13477}},
 {"Skin", "", {0.58959, 0.49982, 0.46920, 0.21000, -0.48661, 0.59878, -0.40164, -0.33000, -0.51185, 0.00648, 0.92230, 0.08000}},
 {"Skin", NULL, {0.59611, 0.47903, -0.19232, 0.14096, 0.52932, -0.33250, 0.10000, 0.80000, -0.11000, 0.08854, 1.27849, -0.35672, 0.10351, 1.79223, 0.04515, 0.36182, 1.96488, -0.12498, 0.35000, 2.40000, 0.05000, -0.86256, 1.76302, -0.72552}},
 {0}}},
{"curve_modifiers",
 "`fps`:24.0,`frame`:4.25,`objects`:[{`name`:`Animated`,`location`:[1.385106,1.011955,0.0]},{`name`:`Driven`,`location"
 "`:[0.13,0.39,0.95]},{`name`:`Source`,`location`:[0.42,2.27,0.95]}],`animation`:[{`path`:`objects['Animated'].locatio"
 "n[0]`,`keys`:[{`co`:[-1.0,-0.39],`interpolation`:`LINEAR`},{`co`:[1.35,-0.04]},{`co`:[2.0,1.05]}],`modifiers`:[{`typ"
 "e`:`CYCLES`,`mode_after`:`REPEAT_OFFSET`}]},{`path`:`objects['Animated'].location[1]`,`keys`:[{`co`:[-1.0,0.67],`int"
 "erpolation`:`LINEAR`},{`co`:[-0.2,1.23],`interpolation`:`LINEAR`},{`co`:[2.0,0.84]}],`modifiers`:[{`type`:`CYCLES`,`"
 "mode_after`:`MIRROR`},{`type`:`LIMITS`,`use_max_x`:true,`use_min_y`:true,`min_x`:-1.02,`max_x`:1.03,`min_y`:-1.22,`m"
 "ax_y`:1.37}]},{`path`:`objects['Animated'].location[2]`,`modifiers`:[{`type`:`STEPPED`,`frame_step`:0.322252,`frame_"
 "offset`:-0.281577,`frame_start`:-1.41,`frame_end`:2.22}]}],`drivers`:[{`path`:`objects['Driven'].location[0]`,`type`"
 ":`SUM`,`expression`:`0.0`,`variables`:[{`name`:`var`,`path`:`objects['Source'].location[0]`}],`modifiers`:[{`type`:`"
 "LIMITS`,`use_min_x`:true,`use_max_x`:true,`use_max_y`:true,`min_x`:-0.49,`max_x`:0.99,`min_y`:-1.14,`max_y`:0.13}]},"
 "{`path`:`objects['Driven'].location[1]`,`type`:`SUM`,`expression`:`0.0`,`variables`:[{`name`:`var`,`path`:`objects['"
 "Source'].location[1]`}],`modifiers`:[{`type`:`STEPPED`,`frame_step`:0.427509,`frame_offset`:-0.643828,`frame_start`:"
 "-0.44,`frame_end`:1.05},{`type`:`LIMITS`,`use_min_x`:true,`use_max_x`:true,`use_min_y`:true,`use_max_y`:true,`min_x`"
 ":-1.23,`max_x`:0.75,`min_y`:-1.41,`max_y`:0.39}]},{`path`:`objects['Driven'].location[2]`,`type`:`SUM`,`expression`:"
 "`0.0`,`variables`:[{`name`:`var`,`path`:`objects['Source'].location[2]`}]}]"
 , (const blender_result[]){
 {"Source", "", {1.00000, 0.00000, 0.00000, 0.42000, 0.00000, 1.00000, 0.00000, 2.27000, 0.00000, 0.00000, 1.00000, 0.95000}},
 {"Driven", "", {1.00000, 0.00000, 0.00000, 0.13000, 0.00000, 1.00000, 0.00000, 0.39000, 0.00000, 0.00000, 1.00000, 0.95000}},
 {"Animated", "", {1.00000, 0.00000, 0.00000, 1.38511, 0.00000, 1.00000, 0.00000, 1.01195, 0.00000, 0.00000, 1.00000, 0.00000}},
 {0}}},
{"curve_modifiers",
 "`fps`:24.0,`frame`:3.25,`objects`:[{`name`:`Animated`,`location`:[0.68,0.0,0.48]},{`name`:`Driven`,`location`:[-2.44"
 "197,0.977625,2.071342]},{`name`:`Source`,`location`:[1.59,-0.9,-1.78]}],`animation`:[{`path`:`objects['Animated'].lo"
 "cation[0]`,`keys`:[{`co`:[-1.0,1.37],`interpolation`:`LINEAR`},{`co`:[1.19,1.46],`interpolation`:`LINEAR`},{`co`:[2."
 "0,-0.33],`interpolation`:`LINEAR`}],`modifiers`:[{`type`:`CYCLES`,`mode_after`:`MIRROR`},{`type`:`LIMITS`,`use_min_x"
 "`:true,`use_max_x`:true,`use_min_y`:true,`min_x`:-1.21,`max_x`:0.19,`min_y`:-0.39,`max_y`:0.04},{`type`:`LIMITS`,`us"
 "e_min_x`:true,`use_max_x`:true,`use_max_y`:true,`min_x`:-0.63,`max_x`:0.7,`min_y`:-1.13,`max_y`:0.68}]},{`path`:`obj"
 "ects['Animated'].location[1]`,`modifiers`:[{`type`:`LIMITS`,`use_max_x`:true,`use_min_y`:true,`min_x`:-0.28,`max_x`:"
 "1.07,`min_y`:-1.78,`max_y`:1.27},{`type`:`STEPPED`,`frame_step`:0.640461,`frame_offset`:0.505721,`use_frame_end`:tru"
 "e,`frame_start`:-1.47,`frame_end`:1.18}]},{`path`:`objects['Animated'].location[2]`}],`drivers`:[{`path`:`objects['D"
 "riven'].location[0]`,`type`:`SUM`,`expression`:`0.0`,`keys`:[{`co`:[-1.0,-0.79]},{`co`:[0.6,1.28]},{`co`:[2.0,-0.59]"
 ",`interpolation`:`LINEAR`}],`variables`:[{`name`:`var`,`path`:`objects['Source'].location[0]`}],`modifiers`:[{`type`"
 ":`STEPPED`,`frame_step`:0.805454,`frame_offset`:-0.993081,`frame_start`:-2.68,`frame_end`:2.01},{`type`:`LIMITS`,`us"
 "e_min_x`:true,`use_max_y`:true,`min_x`:-0.4,`max_x`:0.19,`min_y`:-1.35,`max_y`:0.54},{`type`:`GENERATOR`,`coefficien"
 "ts`:[-0.98,-0.13,-0.68],`use_additive`:true}]},{`path`:`objects['Driven'].location[1]`,`type`:`SUM`,`expression`:`0."
 "0`,`keys`:[{`co`:[-1.0,0.79],`interpolation`:`LINEAR`},{`co`:[-0.41,1.41]},{`co`:[2.0,-1.5]}],`variables`:[{`name`:`"
 "var`,`path`:`objects['Source'].location[1]`}],`modifiers`:[{`type`:`CYCLES`},{`type`:`STEPPED`,`frame_step`:0.711935"
 ",`frame_offset`:-0.109519,`frame_start`:-2.74,`frame_end`:1.14}]},{`path`:`objects['Driven'].location[2]`,`type`:`SU"
 "M`,`expression`:`0.0`,`extrapolation`:`LINEAR`,`keys`:[{`co`:[-1.0,1.15],`interpolation`:`LINEAR`},{`co`:[0.49,-0.61"
 "],`interpolation`:`LINEAR`},{`co`:[2.0,-1.37]}],`variables`:[{`name`:`var`,`path`:`objects['Source'].location[2]`}]}"
 "]"
 , (const blender_result[]){
 {"Source", "", {1.00000, 0.00000, 0.00000, 1.59000, 0.00000, 1.00000, 0.00000, -0.90000, 0.00000, 0.00000, 1.00000, -1.78000}},
 {"Driven", "", {1.00000, 0.00000, 0.00000, -2.44197, 0.00000, 1.00000, 0.00000, 0.97762, 0.00000, 0.00000, 1.00000, 2.07134}},
 {"Animated", "", {1.00000, 0.00000, 0.00000, 0.68000, 0.00000, 1.00000, 0.00000, 0.00000, 0.00000, 0.00000, 1.00000, 0.48000}},
 {0}}},
{"driven_settings",
 "`fps`:24.0,`frame`:3.25,`armatures`:[{`name`:`Arm`,`bones`:[{`name`:`A`,`head`:[0.05,-0.25,0.03],`tail`:[-0.13,0.96,"
 "-0.23],`roll`:0.16,`bbone_segments`:3,`bbone_curveinx`:-0.19,`bbone_curveinz`:0.29,`use_endroll_as_inroll`:true},{`n"
 "ame`:`B`,`head`:[-0.13,0.96,-0.23],`tail`:[-0.08,2.32,0.35],`roll`:-0.45,`parent`:`A`,`use_connect`:true,`bbone_segm"
 "ents`:2,`bbone_rollin`:0.13,`bbone_easein`:0.52,`bbone_curveoutx`:0.22,`bbone_rollout`:-0.01,`bbone_scaleout`:[0.76,"
 "1.26,1.23],`use_scale_easing`:true},{`name`:`C`,`head`:[-0.08,2.32,0.35],`tail`:[-0.33,2.92,-0.24],`roll`:0.64,`pare"
 "nt`:`B`,`use_connect`:true,`bbone_segments`:5,`bbone_rollin`:0.02,`bbone_scalein`:[1.39,1.13,0.95],`bbone_curveoutx`"
 ":-0.1,`bbone_curveoutz`:-0.05,`bbone_easeout`:0.04,`bbone_scaleout`:[1.33,1.21,0.61],`use_endroll_as_inroll`:true,`u"
 "se_scale_easing`:true},{`name`:`D`,`head`:[-0.28,0.18,-0.02],`tail`:[0.16,1.59,-0.39],`roll`:-0.4,`bbone_segments`:2"
 ",`bbone_curveinx`:-0.26,`bbone_rollin`:0.25,`bbone_curveoutx`:-0.03,`bbone_scaleout`:[1.2,1.36,0.8],`use_endroll_as_"
 "inroll`:true},{`name`:`E`,`head`:[0.26,1.2,0.17],`tail`:[0.09,1.96,-0.19],`roll`:-0.98,`bbone_segments`:5,`bbone_rol"
 "lin`:-0.01,`bbone_curveoutz`:0.12,`bbone_easeout`:0.0,`bbone_scaleout`:[1.36,1.29,0.97],`use_endroll_as_inroll`:true"
 "}]}],`objects`:[{`name`:`Loose`,`location`:[0.2,-0.43,-0.41],`rotation_euler`:[-0.06,0.54,-0.31],`scale`:[0.73,0.94,"
 "0.92],`constraints`:[{`name`:`Armature`,`type`:`ARMATURE`,`targets`:[{`target`:`Rig`,`subtarget`:`B`,`weight`:0.3}]}"
 "]},{`name`:`Rider0`,`constraints`:[{`name`:`Copy Transforms`,`type`:`COPY_TRANSFORMS`,`target`:`Rig`,`subtarget`:`B`"
 ",`use_bbone_shape`:true}]},{`name`:`Rider1`,`constraints`:[{`name`:`Copy Transforms`,`type`:`COPY_TRANSFORMS`,`targe"
 "t_space`:`LOCAL`,`target`:`Rig`,`subtarget`:`B`,`head_tail`:0.5,`use_bbone_shape`:true}]},{`name`:`Rider2`,`constrai"
 "nts`:[{`name`:`Copy Transforms`,`type`:`COPY_TRANSFORMS`,`target`:`Rig`,`subtarget`:`B`,`head_tail`:1.0,`use_bbone_s"
 "hape`:true}]},{`name`:`Rider3`,`constraints`:[{`name`:`Copy Location`,`type`:`COPY_LOCATION`,`target`:`Rig`,`subtarg"
 "et`:`B`,`head_tail`:0.64,`use_bbone_shape`:true}]},{`name`:`Rig`,`data`:`Arm`,`location`:[-0.26,-0.16,0.22],`rotatio"
 "n_euler`:[-0.2,0.07,-0.57],`scale`:[1.18,1.18,1.18],`pose`:{`bones`:[{`name`:`A`,`location`:[0.01,0.05,-0.03],`rotat"
 "ion_mode`:`XYZ`,`rotation_euler`:[-0.4,-0.05,0.43],`scale`:[1.19,1.19,1.19],`bbone_curveoutx`:-0.27,`bbone_curveoutz"
 "`:0.24,`bbone_scaleout`:[1.25,0.73,1.25]},{`name`:`B`,`location`:[-0.45,0.12,0.42],`rotation_mode`:`XYZ`,`rotation_e"
 "uler`:[0.16,-0.42,-0.45],`scale`:[1.23,0.79,0.86],`bbone_curveinx`:0.24,`bbone_scalein`:[0.91,0.78,1.0],`bbone_curve"
 "outx`:0.52,`bbone_curveoutz`:-0.16,`bbone_rollout`:0.06,`bbone_scaleout`:[0.8,0.84,0.86]},{`name`:`C`,`location`:[0."
 "25,-0.37,0.01],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.6,-0.01,0.61],`scale`:[1.15,0.83,0.82],`bbone_curveinz`:0."
 "12,`bbone_easein`:0.1,`bbone_scalein`:[0.84,0.88,0.87],`bbone_curveoutz`:-0.04,`bbone_rollout`:-0.02,`bbone_scaleout"
 "`:[1.01,0.94,0.93],`constraints`:[{`name`:`Copy Scale`,`type`:`COPY_SCALE`,`target`:`Rig`,`subtarget`:`D`}]},{`name`"
 ":`D`,`location`:[0.01,0.5,0.44],`rotation_mode`:`XYZ`,`rotation_euler`:[0.54,0.19,-0.16],`scale`:[1.04,1.27,0.7],`bb"
 "one_rollin`:-0.25,`bbone_scalein`:[1.16,0.75,1.14],`properties`:{`amount`:0.52,`switch`:0.9,`relayed`:0.52}},{`name`"
 ":`E`,`location`:[0.0,0.17,-0.45],`rotation_mode`:`XYZ`,`rotation_euler`:[0.5,-0.24,-0.19],`scale`:[1.28,0.9,0.89],`b"
 "bone_curveinx`:0.07,`bbone_scalein`:[1.07,1.01,0.8],`bbone_easeout`:0.1,`constraints`:[{`name`:`Armature`,`type`:`AR"
 "MATURE`,`influence`:0.6,`use_current_location`:true,`targets`:[{`target`:`Rig`,`subtarget`:`B`,`weight`:0.52},{`targ"
 "et`:`Rig`,`subtarget`:`D`,`weight`:0.3}]}]}]}}],`drivers`:[{`path`:`armatures['Arm'].bones['B'].bbone_easein`,`type`"
 ":`SUM`,`expression`:`1.0`,`variables`:[{`name`:`var`,`path`:`objects['Rig'].pose.bones['D']['relayed']`}]},{`path`:`"
 "objects['Rig'].pose.bones['B'].bbone_curveoutx`,`type`:`SUM`,`expression`:`0.0`,`variables`:[{`name`:`var`,`path`:`o"
 "bjects['Rig'].pose.bones['D']['amount']`}]},{`path`:`objects['Rig'].pose.bones['C'].constraints['Copy Scale'].mute`,"
 "`type`:`SUM`,`expression`:`False`,`variables`:[{`name`:`var`,`path`:`objects['Rig'].pose.bones['D']['switch']`}]},{`"
 "path`:`objects['Rig'].pose.bones['D']['relayed']`,`type`:`SUM`,`expression`:`0.0`,`variables`:[{`name`:`var`,`path`:"
 "`objects['Rig'].pose.bones['D']['amount']`}]},{`path`:`objects['Rig'].pose.bones['E'].constraints['Armature'].target"
 "s[0].weight`,`type`:`SUM`,`expression`:`1.0`,`variables`:[{`name`:`var`,`path`:`objects['Rig'].pose.bones['D']['rela"
 "yed']`}]},{`path`:`objects['Rig'].pose.bones['E'].location[0]`,`type`:`SUM`,`expression`:`-0.3`,`variables`:[{`name`"
 ":`var`,`path`:`objects['Rig'].pose.bones['C'].constraints['Copy Scale'].mute`}]}]"
 , (const blender_result[]){
 {"Rig", "C", {0.81944, -0.82917, -0.13391, -0.96259, 0.30724, 0.17561, 0.66640, 2.08475, -0.56189, -0.94580, 0.16726, -0.20325}},
 {"Rig", "E", {0.44557, -0.41305, -0.80260, 0.49526, -0.04211, 0.81061, -0.38338, 1.26259, 1.12783, 0.11864, 0.22012, -0.03754}},
 {"Rider0", "", {0.26258, 0.87535, -0.71385, -0.64638, -1.51349, 0.28768, 0.08940, 1.00657, 0.33275, 0.61773, 0.96992, -0.75967}},
 {"Rider1", "", {0.60193, 0.59172, 0.13496, 0.64300, -0.52456, 0.47376, -0.50417, 0.26808, -0.48381, 0.22252, 0.71454, 0.23742}},
 {"Rider2", "", {0.65530, -0.62703, 0.68920, 0.01877, -0.06558, 0.72347, 0.96507, 2.46845, -0.81794, -0.56036, 0.47479, -0.42256}},
 {"Rider3", "", {1.00000, 0.00000, 0.00000, 0.11566, 0.00000, 1.00000, 0.00000, 1.64830, 0.00000, 0.00000, 1.00000, -0.25524}},
 {"Loose", "", {0.53308, 0.58804, -0.18671, -1.06844, -0.64356, 0.49427, -0.74549, -0.02870, -0.19580, 0.47955, 0.76807, -1.46904}},
 {0}}},
{"driven_settings",
 "`fps`:24.0,`frame`:3.25,`armatures`:[{`name`:`Arm`,`bones`:[{`name`:`A`,`head`:[-0.27,0.05,0.05],`tail`:[-0.05,1.39,"
 "0.03],`roll`:-0.96},{`name`:`B`,`head`:[-0.05,1.39,0.03],`tail`:[0.08,2.12,0.17],`roll`:-0.79,`parent`:`A`,`use_conn"
 "ect`:true,`bbone_segments`:3,`bbone_curveinx`:-0.06,`bbone_rollin`:0.29,`bbone_easein`:0.16,`bbone_scalein`:[0.78,0."
 "65,0.73],`bbone_curveoutz`:-0.04,`use_scale_easing`:true},{`name`:`C`,`head`:[0.08,2.12,0.17],`tail`:[-0.31,3.07,0.1"
 "2],`roll`:0.95,`parent`:`B`,`use_connect`:true,`bbone_segments`:3,`bbone_curveinz`:-0.02,`bbone_scalein`:[0.9,0.62,0"
 ".89],`bbone_rollout`:-0.21,`bbone_easeout`:0.0},{`name`:`D`,`head`:[-0.35,0.27,-0.34],`tail`:[-0.23,1.0,-0.04],`roll"
 "`:0.04,`bbone_segments`:32,`bbone_curveinx`:-0.11,`bbone_curveinz`:0.18,`bbone_curveoutz`:-0.08,`bbone_rollout`:0.22"
 ",`bbone_scaleout`:[0.69,0.79,0.92],`use_endroll_as_inroll`:true},{`name`:`E`,`head`:[-0.18,0.74,0.06],`tail`:[-0.22,"
 "2.04,0.11],`roll`:-0.16}]}],`objects`:[{`name`:`Loose`,`location`:[-0.39,-0.24,-0.34],`rotation_euler`:[-0.65,-0.52,"
 "-0.33],`scale`:[0.94,1.0,1.22],`constraints`:[{`name`:`Armature`,`type`:`ARMATURE`,`influence`:0.6,`use_current_loca"
 "tion`:true,`targets`:[{`target`:`Rig`,`subtarget`:`B`,`weight`:0.6},{`target`:`Rig`,`subtarget`:`C`,`weight`:0.6},{`"
 "target`:`Rig`,`subtarget`:`D`,`weight`:0.3}]}]},{`name`:`Rider0`,`constraints`:[{`name`:`Copy Transforms`,`type`:`CO"
 "PY_TRANSFORMS`,`target_space`:`LOCAL`,`target`:`Rig`,`subtarget`:`B`,`use_bbone_shape`:true}]},{`name`:`Rider1`,`con"
 "straints`:[{`name`:`Copy Transforms`,`type`:`COPY_TRANSFORMS`,`target`:`Rig`,`subtarget`:`B`,`head_tail`:0.25,`use_b"
 "bone_shape`:true}]},{`name`:`Rider2`,`constraints`:[{`name`:`Copy Transforms`,`type`:`COPY_TRANSFORMS`,`target`:`Rig"
 "`,`subtarget`:`B`,`head_tail`:1.0,`use_bbone_shape`:true}]},{`name`:`Rider3`,`constraints`:[{`name`:`Copy Location`,"
 "`type`:`COPY_LOCATION`,`target_space`:`POSE`,`target`:`Rig`,`subtarget`:`B`,`head_tail`:0.61,`use_bbone_shape`:true}"
 "]},{`name`:`Rig`,`data`:`Arm`,`location`:[-0.42,-0.39,-0.15],`rotation_euler`:[-0.51,0.28,-0.03],`scale`:[1.06,1.13,"
 "1.26],`pose`:{`bones`:[{`name`:`A`,`location`:[-0.26,-0.43,-0.28],`rotation_mode`:`XYZ`,`rotation_euler`:[-0.43,-0.0"
 "5,-0.0],`scale`:[1.2,1.2,1.2]},{`name`:`B`,`location`:[0.25,-0.01,-0.21],`rotation_mode`:`XYZ`,`rotation_euler`:[-0."
 "65,-0.15,0.02],`scale`:[1.18,1.06,1.17],`bbone_curveinz`:-0.12,`bbone_rollin`:0.21,`bbone_easein`:0.86,`bbone_curveo"
 "utx`:0.16,`bbone_curveoutz`:0.17,`bbone_rollout`:0.18,`bbone_easeout`:0.48},{`name`:`C`,`location`:[0.44,-0.05,-0.39"
 "],`rotation_mode`:`XYZ`,`rotation_euler`:[0.4,0.46,-0.3],`scale`:[1.24,1.12,1.19],`bbone_curveinx`:-0.16,`bbone_curv"
 "einz`:-0.19,`bbone_scalein`:[0.65,0.89,0.91],`bbone_curveoutx`:0.22,`bbone_easeout`:0.23,`constraints`:[{`name`:`Cop"
 "y Scale`,`type`:`COPY_SCALE`,`target`:`Rig`,`subtarget`:`D`}]},{`name`:`D`,`location`:[-0.22,0.35,0.01],`rotation_mo"
 "de`:`XYZ`,`rotation_euler`:[-0.55,0.62,-0.02],`scale`:[1.19,1.03,1.26],`bbone_curveinz`:-0.06,`bbone_scalein`:[0.65,"
 "0.74,0.67],`bbone_easeout`:0.1,`bbone_scaleout`:[1.0,1.28,1.07],`properties`:{`amount`:0.16,`switch`:0.9,`relayed`:0"
 ".16}},{`name`:`E`,`location`:[0.0,0.03,0.36],`rotation_mode`:`XYZ`,`rotation_euler`:[0.2,-0.08,0.2],`scale`:[0.92,1."
 "29,1.28],`constraints`:[{`name`:`Armature`,`type`:`ARMATURE`,`targets`:[{`target`:`Rig`,`subtarget`:`B`,`weight`:0.1"
 "6}]}]}]}}],`drivers`:[{`path`:`armatures['Arm'].bones['B'].bbone_easein`,`type`:`SUM`,`expression`:`1.0`,`variables`"
 ":[{`name`:`var`,`path`:`objects['Rig'].pose.bones['D']['relayed']`}]},{`path`:`objects['Rig'].pose.bones['B'].bbone_"
 "curveoutx`,`type`:`SUM`,`expression`:`0.0`,`variables`:[{`name`:`var`,`path`:`objects['Rig'].pose.bones['D']['amount"
 "']`}]},{`path`:`objects['Rig'].pose.bones['C'].constraints['Copy Scale'].mute`,`type`:`SUM`,`expression`:`False`,`va"
 "riables`:[{`name`:`var`,`path`:`objects['Rig'].pose.bones['D']['switch']`}]},{`path`:`objects['Rig'].pose.bones['D']"
 "['relayed']`,`type`:`SUM`,`expression`:`0.0`,`variables`:[{`name`:`var`,`path`:`objects['Rig'].pose.bones['D']['amou"
 "nt']`}]},{`path`:`objects['Rig'].pose.bones['E'].constraints['Armature'].targets[0].weight`,`type`:`SUM`,`expression"
 "`:`0.3`,`variables`:[{`name`:`var`,`path`:`objects['Rig'].pose.bones['D']['relayed']`}]},{`path`:`objects['Rig'].pos"
 "e.bones['E'].location[0]`,`type`:`SUM`,`expression`:`0.46`,`variables`:[{`name`:`var`,`path`:`objects['Rig'].pose.bo"
 "nes['C'].constraints['Copy Scale'].mute`}]}]"
 , (const blender_result[]){
 {"Rig", "C", {-0.28744, 0.71528, 0.81597, 1.34584, -0.90313, 0.18187, -0.76618, 1.37682, -0.66081, -0.68012, 0.69303, -1.04134}},
 {"Rig", "E", {0.60197, 1.52784, -0.30641, -0.29278, -1.04792, 0.81482, 0.56938, 1.17597, 0.42449, 0.15640, 1.61109, -0.15176}},
 {"Rider0", "", {0.82814, -0.37598, 0.21713, 0.00000, 0.07937, 0.75851, 0.59206, 0.00000, -0.39374, -0.63789, 0.57603, 0.00000}},
 {"Rider1", "", {0.94311, 0.86691, 0.26845, -0.06902, -0.74055, 0.62624, 0.94463, 0.22922, 0.54717, -0.85766, 1.01663, -1.69892}},
 {"Rider2", "", {-0.86315, 0.32992, 1.18877, 0.44582, -1.33805, -0.59455, -0.68374, 0.30163, 0.17323, -1.37612, 0.76694, -2.37470}},
 {"Rider3", "", {1.00000, 0.00000, 0.00000, 1.00138, 0.00000, 1.00000, 0.00000, 1.26392, 0.00000, 0.00000, 1.00000, -0.75815}},
 {"Loose", "", {0.56629, 0.75086, 0.12088, -0.69551, -0.34535, 0.11583, 1.12265, -0.26663, 0.62146, -0.53488, 0.53654, -0.53756}},
 {0}}},
};
/* clang-format on */
