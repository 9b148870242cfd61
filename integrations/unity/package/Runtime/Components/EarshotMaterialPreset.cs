namespace Earshot.Unity {
    /// <summary>The library's built-in materials. Assets store the numbers, so those never
    /// change.</summary>
    public enum EarshotMaterialPreset {
        Custom = 0,
        ThinConcrete = 1,
        Concrete = 2,
        ConcreteFloor = 3,
        ConcreteBlock = 4,
        Brick = 5,
        ThickBrick = 6,
        Plasterboard = 7,
        Drywall = 8,
        InsulatedDrywall = 9,
        Glass = 10,
        ThickGlass = 11,
        DoubleGlazing = 12,
        HollowDoor = 13,
        WoodDoor = 14,
        MetalDoor = 15,
        SheetMetal = 16,
        Steel = 17,
        Plywood = 18,
        Wood = 19,
        VinylCurtain = 20,
        Curtain = 21,
    }
}
