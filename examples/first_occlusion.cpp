#include <cstdio>
#include <earshot/earshot.hpp>

int main() {
    earshot::World world;
    world.addBox({2, -5, -5}, {2.05, 5, 5}, world.addMaterial("wood"));
    const EarshotListener listener = world.addListener({0, 0, 0});
    earshot::SourceDef radio;
    radio.pose.position = {4, 0, 0};
    radio.occlusion_mode = EARSHOT_OCCLUSION_SINGLE_RAY;
    const EarshotSource source = world.add(radio);
    world.update(1.0 / 60);
    std::printf("occlusion %.2f\n", world.result(listener, source).occlusion);
    return world.status();
}
